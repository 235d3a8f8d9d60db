// The compiled primitives that put keys in order or rely on their order. primitives.hpp says what all
// promise. An `order` says whether one key comes before another; it takes the columns of the two keys one by
// one.
#pragma once

#include <vexil/detail/term.hpp>

#include <cstddef>
#include <optional>

namespace vex::detail {

/// Keys, and the values that travel with them. Either may be a tuple.
struct records {
    term keys;
    std::optional<term> values{};
};

/// Stable and in place. Every column is a vector_term.
void sort(const char* operation, const records& items, const function_ref& order);

/// Evaluates `input` into `output`, and sorts that.
void sort(const char* operation, const records& input, const records& output, const function_ref& order);

} // namespace vex::detail
