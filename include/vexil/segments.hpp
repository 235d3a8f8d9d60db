// Primitives on segments that are given by offsets.
#pragma once

#include <vexil/compiled/algorithms/segments.hpp>
#include <vexil/detail/order.hpp>
#include <vexil/functional.hpp>
#include <vexil/vector.hpp>
#include <vexil/views/subrange.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace vex {

/// Segments that are sure to be valid. Every primitive on segments takes them in place of offsets, and then
/// does not wait for a check. They never change, and copies share their memory.
class checked_segments {
public:
    /// Keeps a copy of the offsets. Blocks, and throws unless they ascend from 0.
    template <detail::integer_expression Offsets>
    explicit checked_segments(const Offsets& offsets)
        : known_(detail::check_segments(detail::lower(detail::as_node(offsets)))) {}

    /// The number of segments.
    std::size_t size() const { return detail::count_segments(known_.get()); }

    /// The number of items in all of them.
    std::size_t items() const { return detail::count_segment_items(known_.get()); }

    /// @private
    const std::shared_ptr<const detail::known_segments>& state() const { return known_; }

private:
    friend checked_segments equal_segments(std::size_t count, std::size_t length);

    explicit checked_segments(std::shared_ptr<const detail::known_segments> known)
        : known_(std::move(known)) {}

    std::shared_ptr<const detail::known_segments> known_;
};

/// `count` segments of `length` items each. They hold no offsets, so they serve on any devices.
inline checked_segments equal_segments(std::size_t count, std::size_t length) {
    return checked_segments(detail::make_equal_segments(count, length));
}

namespace detail {

template <class Offsets>
concept segmentation = integer_expression<Offsets> || std::same_as<Offsets, checked_segments>;

template <segmentation Offsets>
given_segments lower_segments(const Offsets& offsets) {
    if constexpr (std::same_as<Offsets, checked_segments>)
        return offsets.state();
    else
        return lower(as_node(offsets));
}

template <class E, class Offsets, class T, class Op>
void scan_segments(scan_kind kind, const E& values, const Offsets& offsets, vector<T>& output, const Op& op,
                   const std::type_identity_t<T>* init) {
    const given_segments given = detail::lower_segments(offsets);
    segmented_scan(kind, lower(as_node(values)), given, lower(as_node(output)),
                   detail::operator_of<T>(op, values, given.offsets, output), init);
}

} // namespace detail

// One total per segment. Segment s is the values [offsets[s], offsets[s + 1]), and may be empty.

/// `totals[s]` is the fold of `init` and the values of segment s, in the type of the totals. Unless
/// the offsets ascend from 0 to the number of values, it throws and changes nothing.
template <class T, detail::expression_of<T> E, detail::segmentation Offsets, operator_on<T> Op = plus<T>>
void segmented_reduce(const E& values, const Offsets& offsets, vector<T>& totals,
                      const std::type_identity_t<T>& init = T(), const Op& op = Op()) {
    const detail::given_segments given = detail::lower_segments(offsets);
    detail::segmented_reduce(detail::lower(detail::as_node(values)), given,
                             detail::lower(detail::as_node(totals)),
                             detail::operator_of<T>(op, values, given.offsets, totals), std::addressof(init));
}

template <class E, class Offsets, class T, class... Rest>
    requires(!std::is_const_v<T>)
void segmented_reduce(const E& values, const Offsets& offsets, subrange<T>&& totals, const Rest&... rest) {
    vex::segmented_reduce(values, offsets, totals, rest...);
}

// Scans that start anew in each segment. They accumulate in the output's type, and work in place. Unless the
// offsets ascend from 0 to the number of values, they throw and change nothing.

/// `output[i]` is the fold of the values from the start of its segment through i.
template <detail::output_vector Output, class T = detail::value_t<Output>, detail::expression_of<T> E,
          detail::segmentation Offsets, operator_on<T> Op = plus<T>>
void segmented_inclusive_scan(const E& values, const Offsets& offsets, Output&& output, const Op& op = Op()) {
    detail::scan_segments(detail::scan_kind::inclusive, values, offsets, output, op, nullptr);
}

/// The same, with `init` before the first value of each segment.
template <detail::output_vector Output, class T = detail::value_t<Output>, detail::expression_of<T> E,
          detail::segmentation Offsets, operator_on<T> Op>
void segmented_inclusive_scan(const E& values, const Offsets& offsets, Output&& output, const Op& op,
                              const std::type_identity_t<T>& init) {
    detail::scan_segments(detail::scan_kind::inclusive, values, offsets, output, op, std::addressof(init));
}

/// `output[i]` is the fold of `init` and the values of its segment that come before i.
template <detail::output_vector Output, class T = detail::value_t<Output>, detail::expression_of<T> E,
          detail::segmentation Offsets, operator_on<T> Op = plus<T>>
void segmented_exclusive_scan(const E& values, const Offsets& offsets, Output&& output,
                              const std::type_identity_t<T>& init = T(), const Op& op = Op()) {
    detail::scan_segments(detail::scan_kind::exclusive, values, offsets, output, op, std::addressof(init));
}

// Stable sorts of each segment, in place. Segment s is the items [offsets[s], offsets[s + 1]). Keys and
// values are vectors, or tuples of them. Unless the offsets ascend from 0 to the number of keys, both forms
// throw and change nothing.

/// The order may also be asked about keys of different segments.
template <detail::vectors Keys, detail::segmentation Offsets, detail::order_on<Keys> Less = less<>>
void segmented_sort(Keys&& keys, const Offsets& offsets, const Less& order = Less()) {
    detail::segmented_sort("segmented_sort", detail::records{detail::lower_vectors(keys)},
                           detail::lower_segments(offsets), detail::order_of<Keys>(order, keys));
}

/// The same, and each value moves with its key.
template <detail::vectors Keys, detail::vectors Values, detail::segmentation Offsets,
          detail::order_on<Keys> Less = less<>>
void segmented_sort_by_key(Keys&& keys, Values&& values, const Offsets& offsets, const Less& order = Less()) {
    detail::segmented_sort("segmented_sort_by_key",
                           {detail::lower_vectors(keys), detail::lower_vectors(values)},
                           detail::lower_segments(offsets), detail::order_of<Keys>(order, keys, values));
}

// From the offsets of segments to the segment of each item. Both forms resize their outputs to the last
// offset. Unless the offsets ascend from 0, they throw and change nothing.

/// `segment_of_item[i]` is the s for which `offsets[s] <= i < offsets[s + 1]`.
template <detail::segmentation Offsets, detail::integer_output Segments>
void expand_segments(const Offsets& offsets, Segments&& segment_of_item) {
    detail::expand_segments(detail::lower_segments(offsets), detail::lower(detail::as_node(segment_of_item)),
                            std::nullopt);
}

/// `rank_in_segment[i]` is `i - offsets[s]`.
template <detail::segmentation Offsets, detail::integer_output Segments, detail::integer_output Ranks>
void expand_segments(const Offsets& offsets, Segments&& segment_of_item, Ranks&& rank_in_segment) {
    detail::expand_segments(detail::lower_segments(offsets), detail::lower(detail::as_node(segment_of_item)),
                            detail::lower(detail::as_node(rank_in_segment)));
}

} // namespace vex
