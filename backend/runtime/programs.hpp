// Finds a kernel in the queue's cache, the context's or the disk's, and compiles it only if all miss.
#pragma once

#include "generate/recipe.hpp"

#include <vexil/backend/kernel.hpp>

#include <memory>
#include <string_view>

namespace vex::detail {

using kernel_ref = std::shared_ptr<const compiled_kernel>;

kernel_ref find_kernel(const backend::command_queue& queue, const recipe& parts, std::string_view entry,
                       file_variant variant);

/// Queues a launch. The grid must not be empty.
void launch(const backend::command_queue& queue, const compiled_kernel& kernel,
            const backend::ndrange& blocks, const backend::ndrange& threads, const argument_list& arguments);

} // namespace vex::detail
