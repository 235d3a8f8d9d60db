// The lines of an array's last axis are runs or segments of equal length, each of which lies on one device.
// Those of another axis are transposed into that place, and back.
#pragma once

#include "algorithms/axes/shapes.hpp"
#include "algorithms/each/repartition.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/compiled/algorithms/assign.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

namespace vex::detail {

/// Arrays of one shape, with one axis moved to the end.
class line_order {
public:
    line_order(const char* operation, const array_shape& shape, std::ptrdiff_t number)
        : shape_(shape), moved_(shape), order_(shape.size()) {
        const auto axis = static_cast<std::ptrdiff_t>(axis_named(operation, number, shape.size()));
        std::iota(order_.begin(), order_.end(), 0);
        std::rotate(order_.begin() + axis, order_.begin() + axis + 1, order_.end());
        std::rotate(moved_.begin() + axis, moved_.begin() + axis + 1, moved_.end());
    }

    bool is_unchanged() const { return std::ranges::is_sorted(order_); }
    std::size_t length() const { return moved_.back(); }
    bool has_one_line() const { return items_in(shape_) == length(); }

    /// A new vector for the lines.
    term scratch(const type_ref& type, const queue_list& queues) const {
        return vector_term(type, {type->size, row_layout(queues, moved_)});
    }

    void gather(const term& array, const term& lines) const { assign(shaped(lines), viewed(array)); }

    void scatter(const term& lines, const term& array) const {
        std::vector<std::ptrdiff_t> back(order_.size());
        for (std::size_t k = 0; k < order_.size(); ++k)
            back[static_cast<std::size_t>(order_[k])] = static_cast<std::ptrdiff_t>(k);
        assign(array, is_unchanged() ? shaped(lines) : view_term(transposing(moved_, back), shaped(lines)));
    }

    /// Item i is the number of its line, times `per_line`, and its place there, times `per_item`.
    term counted(std::size_t items, std::ptrdiff_t per_line, std::ptrdiff_t per_item) const {
        term numbers = indices(items);
        set_map(numbers.operands.front(), {0, {{items / length(), per_line}, {length(), per_item}}});
        return numbers;
    }

    /// Item i is the number of its line, modulo 2^32. A CPU finds that in whole vectors if i has 31 bits.
    term line_numbers(std::size_t items) const {
        const type_ref& word = type_of<std::uint32_t>();
        if (items > std::numeric_limits<std::int32_t>::max()) return converted(word, counted(items, 1, 0));
        const auto apply = [](const char* symbol, const term& left, std::uint64_t right) {
            return combine({.kind = node_kind::infix, .type = type_of<std::uint64_t>(), .text = symbol},
                           std::array{left, scalar_of(right)});
        };
        const divisor by(length(), 32);
        return converted(word, apply(">>", apply("*", indices(items), by.reciprocal), 31 + by.shift));
    }

private:
    term shaped(const term& lines) const { return array_term(lines.type(), vector_of(lines), moved_); }
    term viewed(const term& array) const {
        return is_unchanged() ? array : view_term(transposing(shape_, order_), array);
    }

    array_shape shape_;
    array_shape moved_;
    std::vector<std::ptrdiff_t> order_;
};

/// One partition of a vector, as a vector of its own.
inline term own_part_of(const term& vector, std::size_t part) {
    return vector_term(vector.type(), part_of(vector_of(vector), part));
}

} // namespace vex::detail
