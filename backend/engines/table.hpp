// The table engine. Each item names a slot of a table, and each slot gets the fold of its items, in order.
// Slots are an integer expression; an item whose slot lies outside the table is ignored.
#pragma once

#include "engines/fold.hpp"
#include "engines/table_tuning.hpp"

#include <cstddef>
#include <cstdint>

namespace vex::detail {

/// Room for a table of that many slots beside each partition that has items.
layout tables_for(const layout& items, std::size_t slots);

/// Fills `counts` with the number of items in each slot. `type` is an unsigned integer of 4 or 8 bytes.
void count_slots(const term& slots, const site& where, const type_ref& type, const buffer& counts);

/// A table for each partition. They lie side by side in vectors of their own.
class slot_tables {
public:
    /// The values are converted to `type`, and folded with `op`.
    slot_tables(const term& values, const type_ref& type, const function_ref& op, layout shape);
    slot_tables(const slot_tables&) = delete;
    slot_tables& operator=(const slot_tables&) = delete;

    /// With more slots than this, a sort is the way to go. It may be 0.
    std::size_t most_slots() const;

    /// Partition p gets a table of `sizes.part_size(p)` slots, at most most_slots(); none if it has no items.
    void fill(const term& slots, const layout& sizes);

    /// Whether each slot has any item, and if so its total.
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

} // namespace vex::detail
