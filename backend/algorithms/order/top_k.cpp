// Numbers under a built-in order go to the radix selection. For other keys, a sorted sample gives the host a
// threshold that a few more than k keys are likely to reach. One pass picks those out, and only they are
// sorted. If they turn out too few, or k is large, or the thread records, all the keys are.
#include "algorithms/each/operands.hpp"
#include "algorithms/each/output_columns.hpp"
#include "algorithms/order/radix_select.hpp"
#include "algorithms/order/sample.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace vex::detail {
namespace {

constexpr std::size_t sample_size = 8192;

/// The key, with its index, that has `ordinal` others of a sample before it; as the bytes of each column.
picked_columns sampled_key(const term& keys, const layout& shape, std::size_t ordinal,
                           const callable& order) {
    std::vector<std::vector<std::uint64_t>> indices(shape.parts());
    for (const std::uint64_t index : spread_indices(0, shape.size(), sample_size)) {
        const auto start = std::ranges::upper_bound(shape.offsets, index) - 1;
        indices[start - shape.offsets.begin()].push_back(index - *start);
    }
    const records indexed{keys, position_term()};
    const scratch_records sample(indexed, layout::share({shape.queues.front()}, sample_size));
    broadcast(pick(indexed, shape, indices), sample.items());
    sort("top_k", sample.items(), order);
    return pick(sample.items(), layout_of(sample.items()), {{ordinal}});
}

/// Whether a stable sort would leave each key at or before the `threshold`.
term reaches(const term& keys, const picked_columns& threshold, const callable& order) {
    std::vector<term> both = columns_of(keys);
    const std::vector<type_ref> types = column_types(keys.type());
    for (std::size_t c = 0; c < types.size(); ++c)
        both.push_back(scalar_term(types[c], threshold[c].data()));
    return formula(type_of<int>(), "return index <= last ? ties_or_beats : beats;",
                   {{"index", position_term()},
                    {"last", scalar_term(type_of<std::uint64_t>(), threshold.back().data())},
                    {"ties_or_beats", apply_function(weak_order(order), both)},
                    {"beats", apply_function(order, both)}});
}

/// Resizes `candidates` to some of the input, in its order, among which are the first `count` of a stable
/// sort.
void find_candidates(const records& input, const layout& shape, std::size_t count, const callable& order,
                     const records& candidates) {
    const term items = side_by_side(input);
    const term outputs = side_by_side(candidates);

    // Four standard deviations beyond the ordinal that the last wanted key should have in the sample.
    const double expected = static_cast<double>(count) / static_cast<double>(shape.size()) * sample_size;
    const auto ordinal = static_cast<std::size_t>(expected + 4 * std::sqrt(expected) + 4);

    // The sample crosses the host twice, in which time a device with many cores sorts millions.
    const std::size_t worth_sampling =
        16 * sample_size * shape.queues.front().device().traits().compute_units;
    if (shape.size() >= worth_sampling && ordinal < sample_size / 2 && !records_work()) {
        const picked_columns threshold = sampled_key(input.keys, shape, ordinal, order);
        if (copy_if(items, reaches(input.keys, threshold, order), outputs) >= count) return;
    }
    for (const term& column : columns_of(candidates))
        resizable_of(column).allocate(shape);
    assign(outputs, items);
}

/// The first `count` of each partition, or all that it has. Equivalent keys are still in their order.
scratch_records select_in_each_part(const records& input, const layout& shape, std::size_t count,
                                    const callable& order, const records& like) {
    std::vector<std::size_t> counts(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part)
        counts[part] = std::min(count, shape.part_size(part));
    scratch_records fronts(like, layout::from_sizes(shape.queues, counts));
    for_each_own_part(shape.queues, [&](std::size_t part) {
        if (counts[part] > 0) radix_select(shape, part, input, counts[part], fronts.items(), order);
    });
    return fronts;
}

void sort_and_send_front(const records& candidates, const callable& order, const records& top) {
    sort("top_k", candidates, order);
    const layout& found = layout_of(candidates);
    const std::size_t count = layout_of(top).size();
    std::vector<transfer> front;
    for (std::size_t part = 0; part < found.parts() && found.offsets[part] < count; ++part)
        front.push_back(
            {part, 0, std::min(found.part_size(part), count - found.offsets[part]), found.offsets[part]});
    send_records(candidates, front, top);
}

/// `top` has at least one item, and shares no memory with the keys.
void fill_top(const term& keys, const layout& shape, const callable& order, const records& top) {
    const records input{keys, top.values ? std::optional(position_term()) : std::nullopt};
    const std::size_t count = layout_of(top).size();
    if (suits_radix_select(keys, order)) {
        if (shape.parts() == 1)
            return on_owner(shape.queues.front(), [&] { radix_select(shape, 0, input, count, top, order); });

        // What the devices select is sorted twice.
        if (count * shape.parts() <= shape.size() / 2)
            return sort_and_send_front(select_in_each_part(input, shape, count, order, top).items(), order,
                                       top);
    }
    const scratch_records candidates(top, layout::share(shape.queues, 0));
    find_candidates(input, shape, count, order, candidates.items());
    sort_and_send_front(candidates.items(), order, top);
}

} // namespace

void top_k(term keys, std::size_t count, const records& output, const callable& order) {
    const layout shape = layout_finder("top_k").input("keys", keys).find(layout_of(output).queues);
    shared_call("top_k", shape.queues).function(order.function).number("count", count);
    const output_columns outputs("top_k", columns_of(output));
    if (output.values) require_indices_below("top_k", *output.values->type(), shape.size());
    count = std::min(count, shape.size());

    // Outputs that need no resizing keep their memory, which a recording relies on.
    const layout wanted = shape.parts() == 0 ? shape : layout::share(shape.queues, count);
    bool are_sized = count > 0;
    for (std::size_t c = 0; c < outputs.size(); ++c) {
        require_room_in("top_k", outputs[c], count);
        are_sized = are_sized && outputs[c].shape().queues == wanted.queues &&
                    outputs[c].shape().offsets == wanted.offsets;
    }
    if (are_sized && !outputs.are_read_by(keys)) return fill_top(keys, shape, order, output);

    const output_columns::scratch top = outputs.allocate(wanted);
    if (count > 0) fill_top(keys, shape, order, join_records(outputs.terms_of(top), key_columns_of(output)));
    if (!are_sized) return outputs.replace(top, wanted);
    for (std::size_t c = 0; c < outputs.size(); ++c)
        send_items(top[c], wanted, outputs[c]);
}

} // namespace vex::detail
