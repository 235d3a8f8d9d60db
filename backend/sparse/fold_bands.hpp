// The launch that folds each row of a set of bands, and hands the sums to an assignment.
#pragma once

#include "algorithms/each/deferred.hpp"
#include "sparse/partition_format.hpp"

namespace vex::detail {

/// What the columns of the bands index: `own`, which is a vector, and then `copies`, if it has any bytes.
struct band_items {
    const term& own;
    std::size_t own_count;
    buffer copies{};
};

/// Each row's fold starts from `zero`. The parameters of `step` are the sum, the item and, if there is an
/// `entry` type, the entry.
struct band_fold {
    const expr& zero;
    const expr& step;
    type_ref entry{};
};

/// `target = value`, where the leaf in that slot of the value stands for the row's sum.
struct band_sink {
    const term& target;
    const term& value;
    std::size_t slot;
};

void fold_bands(const work_range& where, const bands& rows, const band_items& items, const band_fold& fold,
                const band_sink& sink);

/// The same for a format that has teams. `add` is of two sums.
void fold_teams(const work_range& where, const partition_format& format, const band_items& items,
                const band_fold& fold, const expr& add, const band_sink& sink);

/// The same sums, for a fold to take.
item_feed band_feed(const backend::command_queue& queue, const bands& rows, const band_items& items,
                    const band_fold& fold);

} // namespace vex::detail
