#pragma once

#include <vexil/expression.hpp>

#include <concepts>

namespace vex {

namespace detail {

template <class Index>
struct permuter {
    template <expression E>
    decltype(auto) operator()(E&& source) const {
        constexpr category kind = lvalue_expression<E&> ? category::lvalue : category::rvalue;
        return apply_to<value_t<E>, operation<node_kind::gather, "", kind>>(index, source);
    }

    Index index;
};

} // namespace detail

/// Item i of `permutation(index)(x)` is `x[index[i]]`. It has the size of `index`, and can be assigned to if
/// `x` can. Indices must lie within `x`: the device does not check them. One device only.
template <expression_or_scalar Index>
    requires std::integral<detail::value_t<Index>>
auto permutation(const Index& index) {
    return detail::permuter<detail::node_t<const Index&>>{detail::as_node(index)};
}

} // namespace vex
