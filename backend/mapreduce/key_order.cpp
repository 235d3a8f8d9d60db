#include "mapreduce/key_order.hpp"

#include "algorithms/each/for_each.hpp"
#include "columns/string_cell.hpp"
#include "columns/string_order.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/compiled/algorithms/groups.hpp>
#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/compiled/algorithms/segments.hpp>

namespace vex::detail::mapreduce {
namespace {

/// Every number below the largest has a value.
device_column totals_by_number(const untyped_vector& numbers, const device_column& values,
                               const callable& op) {
    const untyped_vector distinct(numbers.type(), numbers.queue());
    const device_column totals(values.type, numbers.queue());
    reduce_by_group({numbers.items(), values.items.items(), op}, distinct.items(), totals.items.items());
    return totals;
}

} // namespace

key_order::key_order(const job_info& job) : is_built_in_(!job.compare), way_(job.way), before_(job.compare) {
    if (is_string(job.map.key)) view_ = is_built_in_ ? ref_at() : string_at();
    if (is_built_in_) before_ = view_ ? string_order(way_) : make_order(way_, job.map.key);
}

term key_order::is_before(const term& a, const term& b) const {
    return converted(type_of<int>(), apply_function(before_, {a, b}));
}

batch key_order::sorted(const batch& records) const {
    if (!view_) {
        sort("MapReduce", {records.keys.items.items(), records.values.items.items()}, before_);
        return records;
    }
    const untyped_vector order = is_built_in_ ? order_of_repeated_strings(records.keys)
                                              : argsort_strings(records.keys, before_.function);
    return records.gathered(order.items());
}

// Only the distinct strings are compared. The rest is a radix sort of their ordinals.
untyped_vector key_order::order_of_repeated_strings(const device_column& keys) const {
    const backend::command_queue& queue = keys.items.queue();
    const auto [numbers, first_items] = number_strings(keys);
    untyped_vector by_ordinal = argsort_strings(keys.gathered(first_items.items()), way_);
    if (by_ordinal.size() == numbers.size()) return by_ordinal;

    const type_ref& index = numbers.type();
    const untyped_vector& ordinal_of_number = first_items;
    for_each({queue, 0, 0, by_ordinal.size()}, gather_term(by_ordinal.items(), ordinal_of_number.items()),
             indices(by_ordinal.size()));
    for_each({queue, 0, 0, numbers.size()}, numbers.items(),
             gather_term(numbers.items(), ordinal_of_number.items()));
    const untyped_vector items = evaluated(queue, converted(index, indices(numbers.size())));
    sort("MapReduce", {numbers.items(), items.items()}, make_order(direction::ascending, index));
    return items;
}

untyped_vector key_order::group_starts(const device_column& sorted_keys) const {
    const std::uint64_t size = sorted_keys.items.size();
    const type_ref& index = type_of<std::uint64_t>();
    const auto key_at = [&](const char* place) {
        return gather_term(formula(index, place, {{"i", indices(size + 1)}, {"size", scalar_of(size)}}),
                           comparable(sorted_keys));
    };
    const term is_start =
        formula(type_of<int>(), "return i == 0 || i == size || differs;",
                {{"i", indices(size + 1)},
                 {"size", scalar_of(size)},
                 {"differs", is_before(key_at("return i - (i > 0);"), key_at("return i - (i == size);"))}});
    const untyped_vector starts(index, sorted_keys.items.queue());
    copy_if(indices(size + 1), is_start, starts.items());
    return starts;
}

batch key_order::combined(const batch& records, const callable& op) const {
    if (is_built_in_ && !view_)
        return combined(records.queue(), {records.keys.view(), records.values.view()}, op);
    if (is_built_in_) {
        const auto [numbers, first_items] = number_strings(records.keys);
        return {records.keys.gathered(first_items.items()).packed(),
                totals_by_number(numbers, records.values, op)};
    }
    const batch grouped = sorted(records);
    const untyped_vector starts = group_starts(grouped.keys);
    const untyped_vector numbers(starts.type(), records.queue());
    expand_segments(starts.items(), numbers.items(), std::nullopt);
    return {grouped.keys.gathered(gather_term(indices(starts.size() - 1), starts.items())).packed(),
            totals_by_number(numbers, grouped.values, op)};
}

batch key_order::combined(const backend::command_queue& queue, const records& terms,
                          const callable& op) const {
    batch totals{{terms.keys.type(), queue}, {terms.values->type(), queue}};
    reduce_by_group({terms.keys, *terms.values, op}, totals.keys.items.items(), totals.values.items.items());
    return totals;
}

batch key_order::sorted_once_combined(const batch& records) const {
    if (!is_built_in_ || (!view_ && way_ == direction::ascending)) return records;
    return view_ ? records.gathered(argsort_strings(records.keys, way_).items()) : sorted(records);
}

} // namespace vex::detail::mapreduce
