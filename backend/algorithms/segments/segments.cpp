#include "algorithms/segments/segments.hpp"

#include "algorithms/segments/segment_tuning.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"

#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <utility>

namespace vex::detail {

segments::segments(segment_offsets offsets, layout items)
    : offsets_(std::move(offsets)), items_(std::move(items)) {
    offsets_.require_items(items_.size());
    if (items_.parts() == 1) {
        ends_ = {items_.queues, {0, offsets_.segments()}};
        local_offsets_ = offsets_.values;
    } else {
        dealt_offsets dealt = offsets_.known ? offsets_.known->dealt_to(items_)
                                             : deal_from_host(offsets_.download(items_.size()), items_);
        ends_ = std::move(dealt.ends);
        local_offsets_ = std::move(dealt.offsets);
    }
    if (offsets_.known) return;
    for (const backend::command_queue& queue : items_.queues)
        checks_.emplace_back(queue);
}

std::size_t segments::equal_length() const {
    return items_.parts() == 1 && offsets_.known && offsets_.known->are_equal ? offsets_.known->longest : 0;
}

segments::tiling segments::cut(std::size_t part, const workload& work) {
    const work_range where = work_range::of(items_, part);
    const std::size_t count = ends_.part_size(part);
    const launch_plan plan = plan_segments(where.queue, work);
    const std::size_t steps = segment_steps(plan.shape);
    const std::size_t tiles = divide_up(where.size + count, steps);
    buffer cuts(where.queue, (tiles + 1) * sizeof(std::uint64_t));

    const term& offsets = local_offsets_;
    bound_recipe kernel;
    kernel.alias("offset_t", offsets.type())
        .reader("offset", offsets.type(), offsets)
        .include("device/cut_segments.cl");
    workload checking{.held_item = offsets.type()->size};
    kernel.measure(checking);
    const launch_plan own = plan_launch(where.queue, engine::for_each, checking, count);
    const std::size_t blocks =
        divide_up(tiles + 1, own.shape.threads) + (is_checked_on_device() ? own.shape.tiles(count + 1) : 0);

    // The first cut is always 0, so it can stand for findings of which there are none.
    static_assert(sizeof(offset_check::findings) <= sizeof(std::uint64_t));
    const std::size_t longest_short = longest_short_segment(plan.shape);
    buffer findings = offsets_.known ? cuts : checks_[part].memory();
    if (offsets_.known) found_.has_long_segment = offsets_.known->longest > longest_short ? 1 : 0;

    argument_list arguments;
    arguments.add(where.size)
        .add(count)
        .add(cuts)
        .add(findings)
        .add(offsets_.known ? findings : checks_[part].notice());
    arguments.add(static_cast<std::uint32_t>(tiles))
        .add(static_cast<std::uint32_t>(steps))
        .add(longest_short);
    kernel.launch(where, own, "cut_segments", blocks, arguments);
    if (is_checked_on_device()) checks_[part].close();
    return {part, plan, tiles, std::move(cuts), std::move(findings)};
}

void segments::launch(const tiling& tiled, bound_recipe kernel, std::string_view entry) const {
    if (tiled.tiles == 0) return;
    const work_range where = work_range::of(items_, tiled.part);

    // The gather keeps the offsets, which do not run in step with the items, out of their prefetches.
    const std::uint64_t to_local = 0 - where.offset;
    kernel.constant("TILE_STEPS", segment_steps(tiled.plan.shape))
        .constant("ALIGNMENT", segment_alignment(tiled.plan.shape))
        .reader("offset", type_of<std::int64_t>(), gather_term(position_term(to_local), local_offsets_));

    argument_list arguments;
    arguments.add(where.size).add(ends_.part_size(tiled.part)).add(tiled.cuts).add(tiled.findings);
    kernel.launch(where, tiled.plan, entry, tiled.tiles, arguments);
}

void segments::require_valid() {
    for (offset_check& each : checks_)
        found_ = each.read(); // there is only one, or else none has findings
    if (found_.refused == 0) return;
    offsets_.download(items_.size()); // throws, naming the first fault
    throw error(formatted("{}: the offsets changed while they were read", offsets_.operation));
}

void segments::check() {
    if (is_checked_on_device()) within_block_limits([&] { cut(0, {}); });
    require_valid();
}

} // namespace vex::detail
