// Finds a kernel in the queue's cache, the context's or the disk's, and compiles it only if all miss.
#pragma once

#include "generate/recipe.hpp"

#include <vexil/backend/kernel.hpp>
#include <vexil/error.hpp>

#include <memory>
#include <string_view>

namespace vex::detail {

using kernel_ref = std::shared_ptr<const compiled_kernel>;

/// The constants that every kernel has. A launch that finds its kernel never spells them out.
struct common_constants {
    std::uint32_t threads;
    std::uint32_t rows;
    std::uint32_t pack;
    std::uint32_t prefetch_tiles;
    std::uint32_t word_bytes;
    std::uint32_t on_host;
    std::uint32_t stream_stores;
    std::uint32_t takes_offsets;
};

/// A kernel may need so many registers that its blocks must be smaller than the device's largest.
class block_too_large : public error {
public:
    block_too_large(const std::string& message, std::size_t allowed) : error(message), max_threads(allowed) {}

    std::size_t max_threads;
};

/// Throws block_too_large unless the kernel can run in blocks of `common.threads`.
kernel_ref find_kernel(const backend::command_queue& queue, const recipe& parts,
                       const common_constants& common, std::string_view entry, file_variant variant);

/// In a rehearsal: has the kernel's program built beside the one that is missing.
void want_kernel(const backend::command_queue& queue, const recipe& parts, const common_constants& common,
                 file_variant variant);

} // namespace vex::detail
