#include "algorithms/order/search_engine.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/order/sort_tuning.hpp"
#include "terms/formula.hpp"

#include <algorithm>
#include <deque>

namespace vex::detail {
namespace {

/// The last of every `stride` keys. Side by side they stay in a cache, where the keys would take a line each.
term gather_samples(const work_range& where, const term& keys, const std::uint64_t& stride,
                    std::deque<buffer>& memory) {
    const term last = formula(type_of<std::uint64_t>(), "return sample * stride + stride - 1;",
                              {{"sample", position_term()}, {"stride", scalar_of(stride)}});
    std::vector<term> columns = columns_of(keys);
    for (term& column : columns) {
        const term samples =
            buffer_term(column.type(), memory.emplace_back(where.queue, where.size * column.type()->size));
        for_each(where, samples, gather_term(last, column));
        column = samples;
    }
    return join_columns(columns);
}

} // namespace

void search(const work_range& where, const haystack& sorted, bound_kind kind, const term& needles,
            const term& earlier, const term& positions) {
    if (where.size == 0) return;
    const std::uint64_t stride = search_stride(where, sorted.size);
    const work_range samples = where.resized(sorted.size / stride);
    std::deque<buffer> memory;

    const type_ref& key = needles.type();
    bound_recipe code;
    code.constant("UPPER", kind == bound_kind::upper)
        .alias("key_t", key)
        .function("comes_before", key, sorted.order)
        .reader("sorted", key, sorted.keys)
        .reader("sample", key,
                stride == 1 ? sorted.keys : gather_samples(samples, storable(sorted.keys), stride, memory))
        .reader("needle", key, needles)
        .reader("position", positions.type(), earlier)
        .writer("position", positions.type(), positions)
        .include("device/search.cl");
    within_block_limits([&] {
        const auto [plan, pivots] = plan_search(where, key->size);
        const std::size_t span =
            pivots == 0 ? samples.size + 1 : std::max<std::size_t>(divide_up(samples.size, pivots), 1);
        argument_list arguments;
        arguments.add(where.size).add(sorted.size).add(samples.size).add(stride).add(span);
        arguments.add(static_cast<std::uint32_t>(samples.size / span));
        bound_recipe(code)
            .constant("PIVOTS", pivots)
            .launch(where, plan, "search", plan.shape.tiles(where.size), arguments);
    });
}

} // namespace vex::detail
