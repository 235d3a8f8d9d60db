// What the host and a compiled program agree on. kernels/dialect/cpu_entry.cl has the program's side.
#pragma once

#include <array>
#include <cstddef>

namespace vex::detail::cpu {

/// The shared memory of a block.
inline constexpr std::size_t shared_bytes = std::size_t{1} << 20;

/// Where in its grid a thread is.
struct place {
    std::array<std::size_t, 3> block;
    std::array<std::size_t, 3> blocks;
    std::array<std::size_t, 3> thread;
    std::array<std::size_t, 3> threads;
    std::byte* shared;
};

struct entry {
    /// Runs the blocks [begin, end), given the address of each argument. Null if there is no such kernel.
    void (*run)(const void* const* arguments, std::size_t begin, std::size_t end);
    std::size_t parameters;
    const std::size_t* parameter_bytes;
};

} // namespace vex::detail::cpu
