// The compiled primitives on segments. Offsets are an integer expression that ascends from 0 to the number of
// items; if it does not, they throw and change nothing. They wait for that check, unless the segments are
// known.
#pragma once

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

namespace vex::detail {

struct known_segments; // algorithms/segments/known_segments.hpp

/// Offsets, and what is known of them if they are sure to be valid.
struct given_segments {
    given_segments(term values) : offsets(std::move(values)) {}
    given_segments(std::shared_ptr<const known_segments> valid);

    term offsets;
    std::shared_ptr<const known_segments> known;
};

/// Keeps a copy of the offsets. Blocks.
std::shared_ptr<const known_segments> check_segments(const term& offsets);
std::shared_ptr<const known_segments> make_equal_segments(std::size_t count, std::size_t length);

// These two, like given_segments, throw if the pointer is null.
std::size_t count_segments(const known_segments* known);
std::size_t count_segment_items(const known_segments* known);

/// Accumulates in the type of `totals`, which is also that of `init`.
void segmented_reduce(term values, const given_segments& given, const term& totals, const callable& op,
                      const void* init);

/// Each segment starts from `init`. An inclusive scan may have none.
void segmented_scan(scan_kind kind, term values, const given_segments& given, const term& output,
                    const callable& op, const void* init);

/// Resizes the outputs to the last offset.
void expand_segments(const given_segments& given, const term& segment_of_item,
                     const std::optional<term>& ordinal);

/// Stable and in place. Every column is a vector_term.
void segmented_sort(const char* operation, const records& items, const given_segments& given,
                    const callable& order);

} // namespace vex::detail
