#include "sparse/fold_slices.hpp"

#include "core/arithmetic.hpp"
#include "primitives/deferred.hpp"
#include "sparse/tuning.hpp"

#include <vexil/types.hpp>

namespace vex::detail {

void fold_slices(const site& where, const slices& rows, const slice_items& items, const slice_fold& fold,
                 const slice_sink& sink) {
    const type_ref& sum = fold.zero->type;
    const type_ref& item = items.own.type();
    const type_ref& entry = fold.entry ? fold.entry : type_of<char>();

    // The kernel itself gives these scalars their values, except for those of `zero`.
    const std::vector<std::byte> zeros(std::max({sum->size, item->size, entry->size}));
    const auto with_zeros = [&](const expr& structure) {
        return term{structure, std::vector<operand>(structure->slots.size(), {.value = zeros.data()})};
    };
    const term value = with_leaf_replaced(sink.value, sink.place, scalar_term(sum, zeros.data()));
    const std::size_t step_slots = fold.step->slots.size();

    fragment kernel;
    kernel.constant("SLICE_LANES", slice_lanes)
        .constant("HAS_DIAGONALS", rows.kind == step_kind::diagonal)
        .constant("HAS_ENTRIES", fold.entry != nullptr)
        .constant("HAS_COPIES", items.copies.bytes() > 0)
        .constant("ITEM_SLOT", step_slots - 1)
        .constant("OWN_SLOT", step_slots)
        .constant("RESULT_SLOT", step_slots + 1 + sink.place)
        .alias("sum_t", sum)
        .alias("entry_t", entry)
        .alias("item_t", item)
        .alias("column_t", rows.index)
        .reader("step", sum, with_zeros(fold.step))
        .reader("own", item, items.own)
        .reader("value", sink.target.type(), value)
        .reader("zero", sum, with_zeros(fold.zero))
        .writer("target", sink.target.type(), sink.target);

    const launch_plan plan = plan_slices(where.queue, rows, entry->size + item->size);
    const bool in_chunks = plan.order == schedule::chunks;
    kernel.include(in_chunks ? "device/fold_slice_chunks.cl" : "device/fold_slice_tiles.cl");

    argument_list arguments;
    arguments.add(rows.rows).add(rows.spans).add(rows.columns).add(rows.entries);
    arguments.add(items.own_count).add(items.copies);
    const std::size_t block_rows = in_chunks ? plan.shape.rows * slice_lanes : plan.shape.threads;
    kernel.launch(where, plan, in_chunks ? "fold_slice_chunks" : "fold_slice_tiles",
                  divide_up(rows.rows, block_rows), arguments);
}

} // namespace vex::detail
