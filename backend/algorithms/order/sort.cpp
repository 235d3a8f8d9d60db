// Each device sorts its partition, and then the partitions are merged across the devices.
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/repartition.hpp"
#include "algorithms/fold/compaction.hpp"
#include "algorithms/fold/runs.hpp"
#include "algorithms/order/merge_across.hpp"
#include "algorithms/order/merge_engine.hpp"
#include "algorithms/order/radix_sort.hpp"
#include "algorithms/order/sort_tuning.hpp"
#include "launch/known_launches.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/types.hpp>

namespace vex::detail {
namespace {

/// `input`, unless it is null, is what can_radix_sort_from accepts; otherwise the items are their own input.
void sort_partitions(const layout& shape, const records* input, const records& items, const records& spare,
                     const callable& order) {
    for_each_own_part(shape.queues, [&](std::size_t part) {
        const work_range where = work_range::of(shape, part);
        within_block_limits([&] {
            if (where.size > 1 && suits_radix_sort(where, items, order))
                return input != nullptr ? radix_sort(where, *input, items, spare, order)
                                        : radix_sort(where, items, spare, order);
            if (where.size > 1)
                return merge_sort(where, input != nullptr ? *input : items, items, spare, order);
            if (input != nullptr) copy_records(where, *input, items);
        });
    });
}

/// For a recording. The sizes of the pieces that devices would trade depend on the keys.
void sort_on_first_device(const layout& shape, const records* input, const records& items,
                          const callable& order) {
    if (input != nullptr)
        for_each_own_part(shape.queues, [&](std::size_t part) {
            copy_records(work_range::of(shape, part), *input, items);
        });
    const layout whole = all_on_first(shape.queues, shape.size());
    const scratch_records gathered(items, whole);
    const auto send_all = [](const records& from, const records& to) {
        const std::vector<term> targets = columns_of(to);
        for (std::size_t c = 0; const term& column : columns_of(from))
            send_items(vector_of(column), layout_of(from), vector_of(targets[c++]));
    };
    send_all(items, gathered.items());
    sort_partitions(whole, nullptr, gathered.items(), scratch_records(items, whole).items(), order);
    send_all(gathered.items(), items);
}

void sort_into(const char* operation, const records* input, records items, const callable& order) {
    const layout shape = layout_finder(operation).input(items).find();
    shared_call(operation, shape.queues).function(order.function);
    if (shape.size() < 2) return hand_over(shape, columns_of(items));

    if (shape.parts() > 1 && records_work()) return sort_on_first_device(shape, input, items, order);

    const scratch_records spare(items, shape);
    sort_partitions(shape, input, items, spare.items(), order);
    if (shape.parts() > 1) merge_across({&items, 1}, spare.items(), items, order);
    hand_over(shape, columns_of(items));
}

} // namespace

void sort(const char* operation, const records& items, const callable& order) {
    // A radix sort also clears and reads memory. A merge sort is repeated if it comes to one tile.
    call_signature signature("sort", order);
    if (const layout& shape = layout_of(items);
        shape.parts() != 1 || !is_tiny_sort(work_range::of(shape, 0), bytes_of(items)))
        signature.refuse();
    signature.add(items);
    repeat_or_do(signature, [&] {
        with_one_partition(items,
                           [&](const records& vectors) { sort_into(operation, nullptr, vectors, order); });
    });
}

void sort(const char* operation, records input, const records& output, const callable& order) {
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

void argsort(term keys, const term& indices, const callable& order) {
    const layout shape = layout_finder("argsort").target("indices", indices).input("keys", keys).find();
    require_indices_below("argsort", *indices.type(), shape.size());
    if (shape.parts() == 0) return;

    const scratch_records sorted({keys}, shape);
    sort("argsort", {keys, position_term()}, {sorted.items().keys, indices}, order);
}

// Sorted keys are one run, if a run goes on for as long as no key comes before its predecessor.
bool is_sorted(term keys, const callable& order) {
    const layout shape = layout_finder("is_sorted").input("keys", keys).find();
    if (shape.size() < 2) return true;

    const type_ref& word = type_of<std::uint32_t>();
    const std::uint32_t zero = 0;
    const runs rising(
        {keys, scalar_term(word, &zero), weak_order(order), make_operator(standard_operator::sum, word)},
        word, shape);
    return count_kept(rising.items(), shape).total() == 1;
}

} // namespace vex::detail
