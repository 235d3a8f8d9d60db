#include "engines/short_segments.hpp"

#include "engines/reduce.hpp"
#include "runtime/formula.hpp"

namespace vex::detail {

bool are_short_segments(const site& where, const term& offsets, std::size_t segments) {
    constexpr float most_pairs_per_item = 128;
    const type_ref& real = type_of<float>();
    const std::uint64_t one = 1;
    const term pairs = formula(real, "return (float)(end - begin) * (float)(end - begin);",
                               {{"begin", offsets}, {"end", gather_term(position_term(&one), offsets)}});
    float total = 0;
    reduce_site(fold_of_values(plain_operator(real, make_operator(standard_operator::sum, real)), pairs),
                where.resized(segments))
        .read_bytes(where.queue, 0, sizeof total, &total, completion::blocking);
    return total <= most_pairs_per_item * static_cast<float>(where.size);
}

void sort_short_segments(const site& where, const records& items, const term& offsets,
                         const term& segment_of_item, const function_ref& order, const records& sorted) {
    const type_ref& index = type_of<std::uint64_t>();
    fragment code = record_hooks(items, sorted);
    code.function("comes_before", items.keys.type(), order)
        .reader("segment", index, segment_of_item)
        .reader("offset", index, offsets)
        .include("device/sort_short_segments.cl");
    const launch_plan plan = plan_launch(where.queue, engine::for_each, {.widest_item = 4}, where.size);
    std::move(code).launch(where, plan, "sort_short_segments", plan.shape.tiles(where.size),
                           argument_list().add(where.size));
}

} // namespace vex::detail
