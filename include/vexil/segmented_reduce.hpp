// One total per segment. Segment s is the values [offsets[s], offsets[s + 1]), and may be empty.
#pragma once

#include <vexil/detail/segment_primitives.hpp>
#include <vexil/functional.hpp>
#include <vexil/subrange.hpp>

#include <concepts>
#include <memory>
#include <type_traits>

namespace vex {

/// `totals[s]` is the fold of `init` and the values of segment s, in the type of the totals. Unless
/// the offsets ascend from 0 to the number of values, it throws and changes nothing.
template <class T, detail::expression_of<T> E, detail::integer_expression Offsets,
          operator_on<T> Op = plus<T>>
void segmented_reduce(const E& values, const Offsets& offsets, vector<T>& totals,
                      const std::type_identity_t<T>& init = T(), const Op& = Op()) {
    detail::segmented_reduce(detail::lower(detail::as_node(values)), detail::lower(detail::as_node(offsets)),
                             detail::lower(detail::as_node(totals)), detail::function_of<Op>(),
                             std::addressof(init));
}

template <class E, class Offsets, class T, class... Rest>
    requires(!std::is_const_v<T>)
void segmented_reduce(const E& values, const Offsets& offsets, subrange<T>&& totals, const Rest&... rest) {
    vex::segmented_reduce(values, offsets, totals, rest...);
}

} // namespace vex
