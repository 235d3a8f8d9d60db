// Totals of items that need not be adjacent.
#pragma once

#include <vexil/compiled/algorithms/groups.hpp>
#include <vexil/detail/keys.hpp>
#include <vexil/functional.hpp>
#include <vexil/vector.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace vex {

// Counts the items that fall in each bin. There is a bin for each item of `counts`, whose old contents are
// replaced. A count that is too large for its type wraps around.

namespace detail {

template <device_number T>
bin_bound bound_of(T value) {
    if constexpr (std::floating_point<T>)
        return static_cast<double>(value);
    else if constexpr (std::signed_integral<T>)
        return static_cast<std::int64_t>(value);
    else
        return static_cast<std::uint64_t>(value);
}

} // namespace detail

/// Each item is the number of its bin. Items that are the number of none are ignored.
template <expression E, detail::integer_output Counts>
    requires std::integral<detail::value_t<const E&>>
void histogram(const E& bins, Counts&& counts) {
    detail::histogram(detail::lower(detail::as_node(bins)), detail::lower(detail::as_node(counts)));
}

/// The bins divide [low, high) equally; other samples, and NaNs, are ignored. The edges are exact.
template <expression E, detail::device_number Low, detail::device_number High, detail::integer_output Counts>
    requires detail::device_number<detail::computed_t<detail::value_t<const E&>>>
void histogram(const E& samples, Low low, High high, Counts&& counts) {
    detail::histogram(detail::lower(detail::as_node(samples)), detail::bound_of(low), detail::bound_of(high),
                      detail::lower(detail::as_node(counts)));
}

/// Each bin gets the sum of its items' weights, in the type of the totals, or 0 if it has no items.
template <detail::integer_expression E, detail::output_vector Totals,
          detail::device_number T = detail::value_t<Totals>, detail::expression_of<T> Weights>
void histogram(const E& bins, const Weights& weights, Totals&& totals) {
    detail::histogram(detail::lower(detail::as_node(bins)), detail::lower(detail::as_node(weights)),
                      detail::lower(detail::as_node(totals)));
}

/// The same for bins that divide [low, high) equally.
template <expression E, detail::device_number Low, detail::device_number High, detail::output_vector Totals,
          detail::device_number T = detail::value_t<Totals>, detail::expression_of<T> Weights>
    requires detail::device_number<detail::computed_t<detail::value_t<const E&>>>
void histogram(const E& samples, Low low, High high, const Weights& weights, Totals&& totals) {
    detail::histogram(detail::lower(detail::as_node(samples)), detail::bound_of(low), detail::bound_of(high),
                      detail::lower(detail::as_node(weights)), detail::lower(detail::as_node(totals)));
}

// One output per distinct key, in ascending order: the key, and the fold of its values in input order. The
// keys need not be sorted; they are an expression or a tuple of them. All NaNs are one key, and so are -0
// and +0.

namespace detail {

template <class Op, class Keys, class E, class GroupKeys, class T>
group_result reduce_groups(const Keys& keys, const E& values, GroupKeys& group_keys, vector<T>& totals,
                           std::optional<group_method> forced = {}, const Op& op = Op()) {
    return reduce_by_group({lower_columns(as_columns(keys)), lower(as_node(values)),
                            detail::operator_of<T>(op, keys, group_keys, totals)},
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
                            const Op& op) {
    return detail::reduce_groups(keys, values, group_keys, totals, {}, op).groups;
}

} // namespace vex
