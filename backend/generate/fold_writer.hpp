// The device code of a fold along axes.
#pragma once

#include <vexil/detail/expr_node.hpp>

#include <string>

namespace vex::detail {

struct fold_text {
    std::string type;
    std::string slice;   ///< of the folded axes
    std::string initial; ///< an identity of `op`
    std::string item;    ///< of the source, at index `j`
    std::string op;
};

/// Defines `$NAME(io, first)`: the fold of the slice that begins at item `first`.
std::string fold_helper(const expr_node& node, const fold_text& fold);

} // namespace vex::detail
