// The launch that folds each row of a set of slices, and hands the sums to an assignment.
#pragma once

#include "engines/fragment.hpp"
#include "sparse/slices.hpp"

namespace vex::detail {

/// What the columns of the slices index: `own`, which is a vector, and then `copies`, if it has any bytes.
struct slice_items {
    const term& own;
    std::size_t own_count;
    buffer copies{};
};

/// Each row's fold starts from `zero`. The leaves of `step` are scalars that stand for the sum, the entry if
/// there is an `entry` type, and the item.
struct slice_fold {
    const expr& zero;
    const expr& step;
    type_ref entry{};
};

/// `target = value`, where the leaf at `place` in the value stands for the row's sum.
struct slice_sink {
    const term& target;
    const term& value;
    std::size_t place;
};

void fold_slices(const site& where, const slices& rows, const slice_items& items, const slice_fold& fold,
                 const slice_sink& sink);

} // namespace vex::detail
