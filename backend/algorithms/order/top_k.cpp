// A sorted sample gives a threshold that a few more than k keys are likely to reach. One pass picks those
// out, and only they are sorted. If they turn out too few, or k is large, all the keys are.
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/output_columns.hpp"
#include "algorithms/order/sample.hpp"
#include "runtime/exchange/shared_call.hpp"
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
    if (shape.size() >= worth_sampling && ordinal < sample_size / 2) {
        const picked_columns threshold = sampled_key(input.keys, shape, ordinal, order);
        if (copy_if(items, reaches(input.keys, threshold, order), outputs) >= count) return;
    }
    for (const term& column : columns_of(candidates))
        resizable_of(column).allocate(shape);
    assign(outputs, items);
}

} // namespace

void top_k(term keys, std::size_t count, const records& output, const callable& order) {
    const std::vector<term> outputs = columns_of(output);
    const layout shape =
        layout_finder("top_k").input("keys", keys).find(vector_of(outputs.front()).shape().queues);
    shared_call("top_k", shape.queues).function(order.function).number("count", count);
    require_distinct("top_k", outputs);
    if (output.values) require_indices_below("top_k", *output.values->type(), shape.size());
    count = std::min(count, shape.size());
    for (const term& column : outputs)
        require_room_in("top_k", vector_of(column), count);

    const scratch_records top(output, shape.parts() == 0 ? shape : layout::share(shape.queues, count));
    if (count > 0) {
        const scratch_records candidates(output, layout::share(shape.queues, 0));
        find_candidates({keys, output.values ? std::optional(position_term()) : std::nullopt}, shape, count,
                        order, candidates.items());
        sort("top_k", candidates.items(), order);

        const layout& found = layout_of(candidates.items());
        std::vector<transfer> front;
        for (std::size_t part = 0; part < found.parts() && found.offsets[part] < count; ++part)
            front.push_back(
                {part, 0, std::min(found.part_size(part), count - found.offsets[part]), found.offsets[part]});
        send_records(candidates.items(), front, top.items());
    }

    const std::vector<term> results = columns_of(top.items());
    for (std::size_t c = 0; c < outputs.size(); ++c)
        deliver(vector_of(results[c]), layout_of(top.items()), resizable_of(outputs[c]));
}

} // namespace vex::detail
