// What the library does with buffers, beyond what a device_vector offers.
#pragma once

#include <vexil/backend/device_vector.hpp>

namespace vex::detail {

inline constexpr backend::mem_flags use_host_pointer = 1 << 3; // OpenCL's value

/// For a few bytes that a kernel writes and the host then waits for. Where the driver allows, they are in the
/// host's memory, which saves a copy: a third of the time of a small reduction.
inline constexpr backend::mem_flags awaited_result = backend::mem_flags{1} << 62;

void copy_bytes(const backend::command_queue& queue, const buffer& from, std::size_t from_offset,
                const buffer& to, std::size_t to_offset, std::size_t bytes);
void fill_zero(const backend::command_queue& queue, const buffer& to);

/// Throws unless the lists name the same contexts, in the same order.
void require_same_contexts(const char* operation, const std::vector<backend::command_queue>& a,
                           const std::vector<backend::command_queue>& b);

/// Whether they have a byte in common.
bool overlap(const buffer& a, const buffer& b);

bool begin_together(const buffer& a, const buffer& b);

} // namespace vex::detail
