// Each item's position, as an expression.
#pragma once

#include <vexil/expression.hpp>

#include <cstddef>
#include <cstdint>

namespace vex {

namespace detail {

struct position : leaf<node_kind::position, std::size_t, std::size_t, vector_expression<position>> {
    void collect(const collector& into) const { into.add_position(offset, length); }

    std::uint64_t offset;
    std::size_t length;
};

} // namespace detail

/// The item's position in the whole vector, plus `offset`. `length` gives a size to an expression that has
/// no vector.
inline const detail::position element_index(std::size_t offset = 0, std::size_t length = detail::no_length) {
    return {{}, offset, length};
}

} // namespace vex
