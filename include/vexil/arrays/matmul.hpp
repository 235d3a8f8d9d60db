// Products of matrices, and sums of products over any axes. They follow NumPy's rules for shapes, and C's for
// types. Each is an expression, which is computed when a call uses it.
#pragma once

#include <vexil/arrays/view.hpp>
#include <vexil/compiled/algorithms/products.hpp>
#include <vexil/detail/computed_node.hpp>
#include <vexil/views/slice.hpp>

#include <array>
#include <concepts>
#include <cstddef>

namespace vex {

namespace detail {

template <class E>
concept matrix_factor =
    expression<E> && (device_number<computed_t<value_t<E>>> || complex_number<value_t<E>>);

template <class Left, class Right>
using product_t = typename operator_rule<text_type<"*">, value_t<Left>, value_t<Right>>::result;

template <class E>
auto with_own_axes(const E& factor) {
    return detail::as_node(factor);
}

/// The view of a slicer is flat in an expression, but here it has the axes of its slice.
template <class Source, bool IsLvalue>
auto with_own_axes(const array_view<Source, IsLvalue>& view) {
    return vex::reshape(view, view.shape());
}

} // namespace detail

/// The last two axes of each factor are its matrices, and any before them broadcast. A factor with one axis
/// is a row on the left, and a column on the right.
template <detail::matrix_factor Left, detail::matrix_factor Right>
decltype(auto) matmul(const Left& left, const Right& right) {
    using type = detail::product_t<Left, Right>;
    return detail::computed_by<type>(
        [a = detail::with_own_axes(left), b = detail::with_own_axes(right)](const detail::collector& into) {
            detail::add_matmul(into, detail::type_of<type>(), detail::lower(a), detail::lower(b));
        });
}

/// Sums the products over axis `left_axes[k]` of the left and `right_axes[k]` of the right, for every k. The
/// result has the other axes of the left, and then those of the right.
template <detail::matrix_factor Left, detail::matrix_factor Right>
decltype(auto) tensordot(const Left& left, const Right& right, const detail::axis_list& left_axes,
                         const detail::axis_list& right_axes) {
    using type = detail::product_t<Left, Right>;
    return detail::computed_by<type>(
        [a = detail::with_own_axes(left), b = detail::with_own_axes(right),
         axes = detail::summed_axes{left_axes.values, right_axes.values}](const detail::collector& into) {
            detail::add_tensordot(into, detail::type_of<type>(), detail::lower(a), detail::lower(b), axes);
        });
}

/// Over the last `count` axes of the left, and the first of the right.
template <detail::matrix_factor Left, detail::matrix_factor Right>
decltype(auto) tensordot(const Left& left, const Right& right, std::size_t count = 2) {
    const detail::summed_axes axes = detail::adjoining_axes(count);
    return vex::tensordot(left, right, axes.left, axes.right);
}

/// `axes_pairs(1, 0, 2, 1)` pairs axis 1 of the left with 0 of the right, and 2 with 1.
template <std::integral... Axes>
    requires(sizeof...(Axes) % 2 == 0)
constexpr std::array<std::array<std::size_t, 2>, sizeof...(Axes) / 2> axes_pairs(Axes... axes) {
    std::array<std::array<std::size_t, 2>, sizeof...(Axes) / 2> pairs{};
    [[maybe_unused]] std::size_t next = 0;
    ((pairs[next / 2][next % 2] = static_cast<std::size_t>(axes), ++next), ...);
    return pairs;
}

template <detail::matrix_factor Left, detail::matrix_factor Right, std::size_t K>
decltype(auto) tensordot(const Left& left, const Right& right,
                         const std::array<std::array<std::size_t, 2>, K>& pairs) {
    std::array<std::size_t, K> left_axes{};
    std::array<std::size_t, K> right_axes{};
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        left_axes[k] = pairs[k][0];
        right_axes[k] = pairs[k][1];
    }
    return vex::tensordot(left, right, left_axes, right_axes);
}

} // namespace vex
