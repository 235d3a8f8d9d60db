// The compiled primitives that put keys in order or rely on their order. An `order` says whether one key
// comes before another; it takes the columns of the two keys one by one.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>

namespace vex::detail {

/// Whether a search ends before the keys that are equivalent to the needle, or after them.
enum class bound_kind { lower, upper };

/// Stable and in place. Every column is a vector_term.
void sort(const char* operation, const records& items, const callable& order);

/// Evaluates `input` into `output`, and sorts that.
void sort(const char* operation, records input, const records& output, const callable& order);

/// The indices of the keys, in the order in which a stable sort leaves them.
void argsort(term keys, const term& indices, const callable& order);

bool is_sorted(term keys, const callable& order);

/// Resizes `output` to the first `count` keys of a stable sort, or to all. Its values, if any, get their
/// indices.
void top_k(term keys, std::size_t count, const records& output, const callable& order);

/// `order` is on the keys of `output`. Ties go to `left`.
void merge(const char* operation, records left, records right, const records& output, const callable& order);

/// The needles have the type of the sorted keys.
void search(bound_kind kind, term sorted, term needles, const term& positions, const callable& order);

} // namespace vex::detail
