// The compiled primitives that put keys in order or rely on their order. primitives.hpp says what all
// promise. An `order` says whether one key comes before another; it takes the columns of the two keys one by
// one.
#pragma once

#include <vexil/detail/bound_kind.hpp>
#include <vexil/detail/term.hpp>

#include <cstddef>

namespace vex::detail {

/// Stable and in place. Every column is a vector_term.
void sort(const char* operation, const records& items, const function_ref& order);

/// Evaluates `input` into `output`, and sorts that.
void sort(const char* operation, const records& input, const records& output, const function_ref& order);

/// The indices of the keys, in the order in which a stable sort leaves them.
void argsort(const term& keys, const term& indices, const function_ref& order);

bool is_sorted(const term& keys, const function_ref& order);

/// Resizes `output` to the first `count` keys of a stable sort, or to all. Its values, if any, get their
/// indices.
void top_k(const term& keys, std::size_t count, const records& output, const function_ref& order);

/// `order` is on the keys of `output`. Ties go to `left`.
void merge(const char* operation, records left, records right, const records& output,
           const function_ref& order);

/// The needles have the type of the sorted keys.
void search(bound_kind kind, term sorted, term needles, const term& positions, const function_ref& order);

} // namespace vex::detail
