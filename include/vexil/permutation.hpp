#pragma once

#include <vexil/detail/view_primitives.hpp>
#include <vexil/expression.hpp>

#include <concepts>

#if defined(VEXCL_CHECK_SIZES) && VEXCL_CHECK_SIZES > 1
#define VEXIL_DETAIL_CHECKS_INDICES true
#else
#define VEXIL_DETAIL_CHECKS_INDICES false
#endif

namespace vex {

namespace detail {

template <class Source>
using gather_operation =
    operation<node_kind::gather, "", Source::is_lvalue ? category::lvalue : category::rvalue>;

template <class Index, bool ChecksIndices>
struct permuter {
    template <expression_or_scalar E>
    decltype(auto) operator()(E&& source) const {
        if constexpr (ChecksIndices)
            require_indices_within(lower_component(index, 0), lower_component(as_node(source), 0));
        return apply_to<value_t<E>, gather_operation<node_t<E&>>>(index, source);
    }

    Index index;
};

} // namespace detail

/// Item i of `permutation(index)(x)` is `x[index[i]]`. It has the size of `index`, and can be assigned to if
/// `x` can. Indices must lie within `x`: they are checked only if VEXCL_CHECK_SIZES is 2. One device only.
template <expression_or_scalar Index, bool ChecksIndices = VEXIL_DETAIL_CHECKS_INDICES>
    requires std::integral<detail::value_t<Index>>
auto permutation(const Index& index) {
    return detail::permuter<detail::node_t<const Index&>, ChecksIndices>{detail::as_node(index)};
}

} // namespace vex

#undef VEXIL_DETAIL_CHECKS_INDICES
