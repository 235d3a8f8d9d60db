// Sorts segments that are so short that comparing all the pairs within each beats sorting all the items.
#include "algorithms/each/records.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "algorithms/order/sort_tuning.hpp"
#include "algorithms/segments/segments.hpp"
#include "base/sizes.hpp"
#include "terms/formula.hpp"

namespace vex::detail {
namespace {

constexpr std::size_t most_pairs_per_item = 128;

bool have_few_pairs(const work_range& where, const segment_offsets& offsets) {
    if (offsets.known) return offsets.known->pairs <= static_cast<double>(most_pairs_per_item * where.size);
    const type_ref& real = type_of<float>();
    const term pairs =
        formula(real, "return (float)(end - begin) * (float)(end - begin);",
                {{"begin", offsets.values}, {"end", gather_term(position_term(1), offsets.values)}});
    float total = 0;
    reduce_range(fold_of_values(plain_operator(real, make_operator(standard_operator::sum, real)), pairs),
                 where.resized(offsets.segments()))
        .read_bytes(where.queue, 0, sizeof total, &total, completion::blocking);
    return total <= static_cast<float>(most_pairs_per_item * where.size);
}

} // namespace

bool sort_short_segments(const work_range& where, const records& items, const segment_offsets& offsets,
                         std::size_t longest, const callable& order) {
    const std::size_t segments = offsets.segments();
    return within_block_limits([&] {
        const auto plan = plan_short_segments(where, bytes_of(items), segments, longest);
        if (!order->facts.order || !plan) return false;
        if (longest > most_pairs_per_item && !have_few_pairs(where, offsets)) return false;

        bound_recipe code = record_hooks(items, items);
        code.function("comes_before", items.keys.type(), order)
            .constant("MOST_SEGMENTS", plan->most_segments)
            .reader("offset", type_of<std::uint64_t>(), offsets.values)
            .include("device/sort_short_segments.cl");
        code.launch(where, plan->launch, "sort_short_segments", divide_up(segments, plan->group),
                    argument_list().add(segments).add(plan->group));
        return true;
    });
}

} // namespace vex::detail
