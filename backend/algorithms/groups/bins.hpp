// The bins engine. Each item names a bin of a set, and each bin gets the fold of its items, in order.
// Bins are an integer expression; an item whose bin lies outside the set is ignored.
#pragma once

#include "algorithms/fold/fold.hpp"
#include "algorithms/groups/bins_tuning.hpp"

#include <cstddef>
#include <cstdint>

namespace vex::detail {

/// Room for a set of that many bins beside each partition that has items.
layout bins_for(const layout& items, std::size_t bins);

/// Fills `counts` with the number of items in each bin. `type` is an unsigned integer of 4 or 8 bytes.
void count_bins(const term& bins, const work_range& where, const type_ref& type, const buffer& counts);

/// A bin set for each partition. They lie side by side in vectors of their own.
class bin_sets {
public:
    /// The values are converted to `type`, and folded with `op`.
    bin_sets(const term& values, const type_ref& type, const callable& op, layout shape);
    bin_sets(const bin_sets&) = delete;
    bin_sets& operator=(const bin_sets&) = delete;

    /// With more bins than this, a sort is the way to go. It may be 0.
    std::size_t most_bins() const;

    /// Partition p gets a set of `sizes.part_size(p)` bins, at most most_bins(); none if it has no items.
    void fill(const term& bins, const layout& sizes);

    /// Whether each bin has any item, and if so its total.
    term marks() const;
    term totals() const;

private:
    layout shape_;
    type_ref type_;
    term values_; ///< as they are folded: see the constructor
    fold_operator op_;
    bool takes_atomics_ = false;
    std::uint32_t flipped_bits_ = 0;
    vector_storage totals_{1};
    vector_storage marks_{1};
};

/// Whether any of the range's items, which are ints, is not zero. Blocks. Unlike a reduction, it takes next
/// to no time where the device's compiler can see the answer.
bool any_item(const work_range& where, const term& items);

} // namespace vex::detail
