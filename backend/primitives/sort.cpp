// Each device sorts its partition, and then the partitions are merged across the devices.
#include "engines/merge.hpp"
#include "engines/radix_sort.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/compaction.hpp"
#include "primitives/merge_across.hpp"
#include "primitives/operands.hpp"
#include "primitives/repartition.hpp"
#include "primitives/runs.hpp"
#include "runtime/ranks.hpp"

#include <vexil/detail/sort_primitives.hpp>
#include <vexil/types.hpp>

namespace vex::detail {
namespace {

/// `input`, unless it is null, is what can_radix_sort_from accepts; otherwise the items are their own input.
void sort_into(const char* operation, const records* input, const records& items, const function_ref& order) {
    const layout shape = layout_finder(operation).input(items).find();
    if (shape.size() < 2) return hand_over(shape, columns_of(items));

    const scratch_records spare(items, shape);
    for_each_own_part(shape.queues, [&](std::size_t part) {
        const site where = site::of(shape, part);
        const bool by_radix = where.size > 1 && suits_radix_sort(where, items, order);
        if (input != nullptr && by_radix) return radix_sort(where, *input, items, spare.items(), order);
        if (input != nullptr) copy_records(where, *input, items);
        if (by_radix) return radix_sort(where, items, spare.items(), order);
        if (where.size > 1) merge_sort(where, items, spare.items(), order);
    });
    if (shape.parts() > 1) merge_across({&items, 1}, spare.items(), items, order);
    hand_over(shape, columns_of(items));
}

} // namespace

void sort(const char* operation, const records& items, const function_ref& order) {
    with_one_partition(items, [&](const records& vectors) { sort_into(operation, nullptr, vectors, order); });
}

void sort(const char* operation, const records& input, const records& output, const function_ref& order) {
    require_distinct(operation, columns_of(output));
    with_one_partition(output, [&](const records& vectors) {
        const term targets = side_by_side(vectors);
        layout_finder operands(operation);
        const layout shape = operands.target("outputs", targets).input(input).find();
        operands.size_targets(shape);

        alias_guard aliases;
        aliases.add_output(targets, reach::elsewhere);
        const bool is_direct =
            shape.size() > 1 && !aliases.overlaps(side_by_side(input)) && can_radix_sort_from(input, vectors);
        if (!is_direct) assign(targets, side_by_side(input));
        sort_into(operation, is_direct ? &input : nullptr, vectors, order);
    });
}

void argsort(const term& keys, const term& indices, const function_ref& order) {
    const layout shape = layout_finder("argsort").target("indices", indices).input("keys", keys).find();
    require_indices_below("argsort", *indices.type(), shape.size());
    if (shape.parts() == 0) return;

    const std::uint64_t zero = 0;
    const scratch_records sorted({keys}, shape);
    sort("argsort", {keys, position_term(&zero)}, {sorted.items().keys, indices}, order);
}

// Sorted keys are one run, if a run goes on for as long as no key comes before its predecessor.
bool is_sorted(const term& keys, const function_ref& order) {
    const layout shape = layout_finder("is_sorted").input("keys", keys).find();
    if (shape.size() < 2) return true;

    const type_ref& word = type_of<std::uint32_t>();
    const std::uint32_t zero = 0;
    const runs rising(
        {keys, scalar_term(word, &zero), make_weak_order(order), make_operator(standard_operator::sum, word)},
        word, shape);
    return count_kept(rising.items(), shape).total() == 1;
}

} // namespace vex::detail
