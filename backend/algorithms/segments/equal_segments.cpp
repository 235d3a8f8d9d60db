// Folds segments of one length. It is one launch, since no offsets are searched and no segment spans blocks.
#include "algorithms/fold/fold.hpp"
#include "algorithms/segments/segment_tuning.hpp"
#include "algorithms/segments/segments.hpp"

#include <vexil/types.hpp>

namespace vex::detail {

bool reduce_equal_segments(const work_range& where, std::size_t length, const term& values,
                           const callable& op, const void* init, const term& totals) {
    const type_ref& type = totals.type();
    const fold items = fold_of_values(plain_operator(type, op), values);
    const bool commutes = items.op.facts.commutes;
    const auto plan = plan_equal_segments(where, length, items.measure(), commutes);
    if (!plan) return false;

    // The threads are those of a fold along the one axis that a segment has.
    const type_ref& coordinate = type_of<std::int32_t>();
    bound_recipe kernel;
    kernel.constant("AXES", 1)
        .constant("IS_NARROW", 1)
        .constant("FOLDS_LAST", 1)
        .constant("IN_ORDER", !commutes)
        .alias("coord_t", coordinate)
        .variable("place", coordinate, 1)
        .alias("acc_t0", type)
        .function("combine0", type, op)
        .reader("item0", type, values)
        .reader("segment_init", type, scalar_term(type, init))
        .writer("total", type, totals)
        .include("thread/coordinates.cl")
        .include("thread/team.cl")
        .instance("block/fold_lanes.cl", 0)
        .include("device/reduce_equal_segments.cl");

    const tile_shape& shape = plan->launch.shape;
    const std::size_t count = where.size / length;
    kernel.launch(
        where, plan->launch, "reduce_equal_segments", divide_up(count << plan->lane_bits, shape.threads),
        argument_list().add(count).add(static_cast<std::int32_t>(length / shape.pack)).add(plan->lane_bits));
    return true;
}

} // namespace vex::detail
