// Merges two sorted sequences, stably: of equivalent keys, the left ones come first.
// Inputs are expressions or tuples of them, and keys are compared once they have the output's types.
#pragma once

#include <vexil/detail/order.hpp>
#include <vexil/detail/sort_primitives.hpp>
#include <vexil/vector.hpp>

namespace vex {

template <detail::columns Left, detail::columns Right, detail::vectors_for_keys<Left> Output,
          detail::order_on<Output> Less = less<>>
    requires detail::vectors_for_keys<Output, Right>
void merge(const Left& left, const Right& right, Output&& output, const Less& = Less()) {
    detail::merge("merge", {detail::lower_columns(detail::as_columns(left))},
                  {detail::lower_columns(detail::as_columns(right))}, {detail::lower_vectors(output)},
                  detail::order_of<Less, Output>());
}

template <detail::columns LeftKeys, detail::columns LeftValues, detail::columns RightKeys,
          detail::columns RightValues, detail::vectors_for_keys<LeftKeys> Keys,
          detail::vectors_for_keys<LeftValues> Values, detail::order_on<Keys> Less = less<>>
    requires detail::vectors_for_keys<Keys, RightKeys> && detail::vectors_for_keys<Values, RightValues>
void merge_by_key(const LeftKeys& left_keys, const LeftValues& left_values, const RightKeys& right_keys,
                  const RightValues& right_values, Keys&& keys, Values&& values, const Less& = Less()) {
    using detail::as_columns;
    detail::merge(
        "merge_by_key", {lower_columns(as_columns(left_keys)), lower_columns(as_columns(left_values))},
        {lower_columns(as_columns(right_keys)), lower_columns(as_columns(right_values))},
        {detail::lower_vectors(keys), detail::lower_vectors(values)}, detail::order_of<Less, Keys>());
}

} // namespace vex
