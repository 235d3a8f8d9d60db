#pragma once

#include "generate/recipe.hpp"

#include <vexil/backend/source_generator.hpp>

#include <string>

namespace vex::detail {

/// Writes the aliases, readers, writers and functions of a recipe, and what they stand on:
///
///   operands, OPERANDS, BIND_OPERANDS   OpenCL cannot pass a struct of buffers, so a kernel takes OPERANDS
///   as
///                                       flat parameters and packs them with `operands io = BIND_OPERANDS`
///   prefetch_inputs(io, i, count)       asks the cache for those items of every streamed vector
///
/// The user's types and functions that they mention are defined in `user`.
std::string write_hooks(const recipe& parts, backend::source_generator& user);

} // namespace vex::detail
