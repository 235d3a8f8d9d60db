// The arrays from which a sparse matrix is built: contiguous ranges on the host, or expressions.
#pragma once

#include <vexil/compiled/sparse/sparse.hpp>
#include <vexil/expression.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <vector>

namespace vex {

/// Says that a matrix is given as the row, the column and the value of each entry.
inline constexpr struct from_triplets_t {
    explicit from_triplets_t() = default;
} from_triplets{}; ///< the first argument of such a constructor

namespace detail {

template <class Range>
concept adjacent_items = requires(const Range& range) {
    { std::begin(range) } -> std::contiguous_iterator;
    std::size(range);
};

template <class Range>
using item_of = std::iter_value_t<decltype(std::begin(std::declval<const Range&>()))>;

template <class Array>
concept index_array = (adjacent_items<Array> && std::integral<item_of<Array>>) ||
                      (expression_or_scalar<const Array&> && std::integral<value_t<const Array&>>);

template <class Array, class Val>
concept value_array = adjacent_items<Array> || expression_of<const Array&, Val>;

template <std::integral Index>
given_array given_indices(const Index* first, std::size_t length = unknown_length) {
    constexpr type_kind kind =
        std::is_signed_v<Index> ? type_kind::signed_integer : type_kind::unsigned_integer;
    return {make_scalar_type(kind, sizeof(Index)), first, length};
}

template <class E>
given_array given_expression(const E& items) {
    return {.type = type_of<storable_t<value_t<const E&>>>(), .device = detail::lower_operand(items)};
}

template <index_array Array>
given_array lower_indices(const Array& items) {
    if constexpr (adjacent_items<Array>)
        return detail::given_indices(std::to_address(std::begin(items)), std::size(items));
    else
        return detail::given_expression(items);
}

template <class Val, value_array<Val> Array>
given_array lower_values(const Array& items) {
    if constexpr (!adjacent_items<Array>) {
        return detail::given_expression(items);
    } else if constexpr (std::same_as<item_of<Array>, Val>) {
        return {type_of<Val>(), std::to_address(std::begin(items)),
                static_cast<std::size_t>(std::size(items))};
    } else {
        const auto converted = std::make_shared<std::vector<Val>>(std::begin(items), std::end(items));
        return {type_of<Val>(), converted->data(), converted->size(), {}, converted};
    }
}

} // namespace detail
} // namespace vex
