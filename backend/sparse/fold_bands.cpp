#include "sparse/fold_bands.hpp"

#include "algorithms/each/deferred.hpp"
#include "base/build_cache.hpp"
#include "base/sizes.hpp"
#include "sparse/tuning.hpp"

#include <vexil/types.hpp>

namespace vex::detail {

void fold_bands(const work_range& where, const bands& rows, const band_items& items, const band_fold& fold,
                const band_sink& sink) {
    const type_ref& sum = fold.zero->type;
    const type_ref& item = items.own.type();
    const type_ref& entry = fold.entry ? fold.entry : type_of<char>();

    const std::vector<std::byte> zeros(sum->size);
    const term zero = fold.zero->slots == 0 ? term(fold.zero) : scalar_term(sum, zeros.data());
    const term row_sum(memoised([&] { return make_parameter(sum, 0); }, sum->id));
    const term own = address_term(items.own);

    within_block_limits([&] {
        bound_recipe kernel;
        kernel.constant("BAND_LANES", band_lanes)
            .constant("HAS_DIAGONALS", rows.kind == step_kind::diagonal)
            .constant("HAS_ENTRIES", fold.entry != nullptr)
            .constant("HAS_COPIES", items.copies.bytes() > 0)
            .alias("sum_t", sum)
            .alias("entry_t", entry)
            .alias("item_t", item)
            .alias("column_t", rows.index)
            .formula("next_sum", sum, term(fold.step), {sum, item, entry})
            .formula("result_of", sink.target.type(), with_leaf_replaced(sink.value, sink.slot, row_sum),
                     {sum})
            .reader("own", own.type(), own)
            .reader("zero", sum, zero)
            .writer("target", sink.target.type(), sink.target);

        const launch_plan plan = plan_bands(where.queue, rows, entry->size + item->size);
        const bool in_chunks = plan.order == schedule::chunks;
        kernel.include(in_chunks ? "device/fold_band_chunks.cl" : "device/fold_band_tiles.cl");

        argument_list arguments;
        arguments.add(rows.rows).add(rows.spans).add(rows.columns).add(rows.entries);
        arguments.add(items.own_count).add(items.copies);
        const std::size_t block_rows = in_chunks ? plan.shape.rows * band_lanes : plan.shape.threads;
        kernel.launch(where, plan, in_chunks ? "fold_band_chunks" : "fold_band_tiles",
                      divide_up(rows.rows, block_rows), arguments);
    });
}

} // namespace vex::detail
