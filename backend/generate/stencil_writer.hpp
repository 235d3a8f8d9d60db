// The device code of a stencil.
#pragma once

#include <vexil/detail/expr_node.hpp>

#include <cstddef>
#include <string>

namespace vex::detail {

struct stencil_text {
    std::string type;
    bool is_number;
    std::size_t first_slot;
    window around;        ///< empty if only the frame knows it
    std::string function; ///< of a pointer to the current item; empty for a weighted sum
};

/// Defines `$NAME(io, i)` for one item, and `$NAME_pack(io, i, results)`.
std::string stencil_helpers(const stencil_text& stencil);

} // namespace vex::detail
