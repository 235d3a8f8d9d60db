// One output per distinct key, in ascending order: the key, and the fold of its values in input order. The
// keys need not be sorted; they are an expression or a tuple of them. All NaNs are one key, and so are -0
// and +0.
#pragma once

#include <vexil/detail/group_primitives.hpp>
#include <vexil/detail/keys.hpp>
#include <vexil/functional.hpp>
#include <vexil/vector.hpp>

#include <cstddef>
#include <optional>

namespace vex {

namespace detail {

template <class Op, class Keys, class E, class GroupKeys, class T>
group_result reduce_groups(const Keys& keys, const E& values, GroupKeys& group_keys, vector<T>& totals,
                           std::optional<group_method> forced = {}) {
    return reduce_by_group({lower_columns(as_columns(keys)), lower(as_node(values)), function_of<Op>()},
                           lower_columns(as_columns(group_keys)), lower(as_node(totals)), forced);
}

} // namespace detail

/// Resizes the outputs to the number of groups, and returns it. Blocks.
template <detail::columns Keys, detail::output_vector Output, detail::addable T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::vectors_for_keys<Keys> GroupKeys>
std::size_t reduce_by_group(const Keys& keys, const E& values, GroupKeys&& group_keys, Output&& totals) {
    return detail::reduce_groups<plus<T>>(keys, values, group_keys, totals).groups;
}

template <detail::columns Keys, detail::output_vector Output, class T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::vectors_for_keys<Keys> GroupKeys, operator_on<T> Op>
std::size_t reduce_by_group(const Keys& keys, const E& values, GroupKeys&& group_keys, Output&& totals,
                            const Op&) {
    return detail::reduce_groups<Op>(keys, values, group_keys, totals).groups;
}

} // namespace vex
