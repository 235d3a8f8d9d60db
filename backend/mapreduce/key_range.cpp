#include "mapreduce/key_range.hpp"

#include "launch/tuning.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>

namespace vex::detail::mapreduce {
namespace {

std::vector<std::uint64_t> downloaded(const untyped_vector& numbers) {
    std::vector<std::uint64_t> host(numbers.size());
    numbers.read(0, host.size(), host.data());
    return host;
}

} // namespace

batch records_in(const key_range& range, const key_order& order, const batch& records) {
    if (!range.low && !range.high) return records;
    host_column ends(records.keys.type);
    ends.push_back(range.low ? *range.low : *range.high);
    ends.push_back(range.high ? *range.high : *range.low);

    const term bounds = order.comparable(ends.upload(records.queue()));
    const auto is_below = [&](std::uint32_t bound) {
        return order.is_before(order.comparable(records.keys), gather_term(scalar_of(bound), bounds));
    };
    const term is_within =
        formula(type_of<int>(), "return !(has_low && is_below_low) && (!has_high || is_below_high);",
                {{"is_below_low", is_below(0)},
                 {"is_below_high", is_below(1)},
                 {"has_low", scalar_of<int>(range.low.has_value())},
                 {"has_high", scalar_of<int>(range.high.has_value())}});
    const untyped_vector chosen(index_type_for(records.queue(), records.size()), records.queue());
    copy_if(indices(records.size()), is_within, chosen.items());
    return records.gathered(chosen.items());
}

ordered_keys put_in_order(const host_column& keys, const key_order& order,
                          const backend::command_queue& queue) {
    batch numbered{keys.upload(queue), {type_of<std::uint64_t>(), queue}};
    numbered.values.items = evaluated(queue, indices(keys.size()));
    const batch sorted = order.sorted(numbered);
    return {downloaded(sorted.values.items), downloaded(order.group_starts(sorted.keys))};
}

} // namespace vex::detail::mapreduce
