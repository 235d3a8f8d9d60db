#include "sparse/fold_bands.hpp"

#include "base/build_cache.hpp"
#include "base/sizes.hpp"
#include "sparse/tuning.hpp"
#include "terms/formula.hpp"

#include <vexil/types.hpp>

namespace vex::detail {
namespace {

const type_ref& entry_type_of(const band_fold& fold) {
    return fold.entry ? fold.entry : type_of<char>();
}

std::size_t step_bytes_of(const band_items& items, const band_fold& fold) {
    return entry_type_of(fold)->size + items.own.type()->size;
}

/// Adds what kernels/thread/band_row.cl and whole_band.cl need.
void add_band_hooks(bound_recipe& kernel, const bands& rows, const band_items& items, const band_fold& fold,
                    const launch_plan& plan) {
    const type_ref& sum = fold.zero->type;
    const short_list<std::byte> zeros(sum->size);
    const term own = address_term(items.own);
    kernel.constant("BAND_LANES", band_lanes)
        .constant("BATCH", plan.order == schedule::chunks ? 1 : plan.shape.rows)
        .constant("HAS_DIAGONALS", rows.kind == band_kind::diagonal)
        .constant("HAS_ENTRIES", fold.entry != nullptr)
        .constant("HAS_COPIES", items.copies.bytes() > 0)
        .alias("sum_t", sum)
        .alias("entry_t", entry_type_of(fold))
        .alias("item_t", items.own.type())
        .alias("column_t", rows.index)
        .formula("next_sum", sum, term(fold.step), {sum, items.own.type(), entry_type_of(fold)})
        .reader("own", own.type(), own)
        .reader("zero", sum, fold.zero->slots == 0 ? term(fold.zero) : scalar_term(sum, zeros.data()));
}

/// The same, and what kernels/thread/band.cl needs to finish a row.
bound_recipe band_code(const bands& rows, const band_items& items, const band_fold& fold,
                       const band_sink& sink, const launch_plan& plan) {
    const type_ref& sum = fold.zero->type;
    const term row_sum(memoised([&] { return make_parameter(sum, 0); }, sum->id));
    bound_recipe kernel;
    add_band_hooks(kernel, rows, items, fold, plan);
    kernel.formula("result_of", sink.target.type(), with_leaf_replaced(sink.value, sink.slot, row_sum), {sum})
        .writer("target", sink.target.type(), sink.target);
    return kernel;
}

argument_list band_arguments(const bands& rows, const band_items& items) {
    argument_list arguments;
    arguments.add(rows.rows).add(rows.spans).add(rows.columns).add(rows.entries);
    arguments.add(items.own_count).add(items.copies);
    return arguments;
}

} // namespace

void fold_bands(const work_range& where, const bands& rows, const band_items& items, const band_fold& fold,
                const band_sink& sink) {
    within_block_limits([&] {
        const launch_plan plan = plan_bands(where.queue, rows, step_bytes_of(items, fold));
        const bool in_chunks = plan.order == schedule::chunks;
        const std::size_t block_rows = in_chunks ? plan.shape.rows * band_lanes : plan.shape.threads;
        band_code(rows, items, fold, sink, plan)
            .include(in_chunks ? "device/fold_band_chunks.cl" : "device/fold_band_tiles.cl")
            .launch(where, plan, in_chunks ? "fold_band_chunks" : "fold_band_tiles",
                    divide_up(rows.rows, block_rows), band_arguments(rows, items));
    });
}

// A block is as large as the largest team, whatever else the plan says.
void fold_teams(const work_range& where, const partition_format& format, const band_items& items,
                const band_fold& fold, const expr& add, const band_sink& sink) {
    const bands& lanes = format.levels.front();
    launch_plan plan = plan_bands(where.queue, lanes, step_bytes_of(items, fold));
    plan.shape.threads = format.largest_team;
    const std::size_t blocks = divide_up(lanes.rows, plan.shape.threads);

    const type_ref& sum = fold.zero->type;
    const std::size_t block_bytes = plan.shape.threads * sum->size;
    const bool sums_fit = block_bytes <= usable_shared_bytes(where.queue.device().traits());
    const buffer spare(where.queue, sums_fit ? 0 : blocks * block_bytes);
    band_code(lanes, items, fold, sink, plan)
        .constant("SUMS_FIT", sums_fit)
        .alias("number_t", format.place_type)
        .formula("add_sums", sum, term(add), {sum, sum})
        .include("device/fold_band_teams.cl")
        .launch(where, plan, "fold_band_teams", blocks,
                band_arguments(lanes, items).add(format.team_sizes).add(format.owners).add(spare));
}

item_feed band_feed(const backend::command_queue& queue, const bands& rows, const band_items& items,
                    const band_fold& fold) {
    item_feed feed{
        {}, fold.zero->type, band_lanes, items.own.type()->size + rows.entries.bytes() / rows.rows};
    add_band_hooks(feed.code, rows, items, fold, plan_bands(queue, rows, step_bytes_of(items, fold)));
    const auto add_address = [&](std::string_view name, const type_ref& type, const buffer& memory) {
        const term address = address_term(buffer_term(type, memory));
        feed.code.reader(name, address.type(), address);
    };
    add_address("spans", type_of<std::uint64_t>(), rows.spans);
    add_address("columns", rows.index, rows.columns);
    add_address("entries", entry_type_of(fold), rows.entries);
    add_address("copies", items.own.type(), items.copies);
    feed.code.reader("own_count", rows.index, scalar_of(std::uint64_t{items.own_count}))
        .include("parts/band_feed.cl");
    return feed;
}

} // namespace vex::detail
