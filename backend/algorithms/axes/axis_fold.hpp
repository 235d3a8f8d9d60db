// A fold along axes, as an operand.
#pragma once

#include "algorithms/axes/fold_rules.hpp"
#include "algorithms/axes/placement.hpp"
#include "launch/bound_recipe.hpp"

namespace vex::detail {

class axis_fold final : public computed_array {
public:
    /// The source is dissolved: the items of each result follow one another, `items` of them.
    axis_fold(fold_rule kind, array_shape extents, term source, std::size_t items);

    /// Null if the operand is no fold.
    static const axis_fold* of(const operand& bound);

    const term& source() const { return inputs.front(); }
    std::size_t results() const { return items_in(shape); }

    /// The source's items as accumulators.
    term accumulators(const term& items) const;

    /// The result, from a term that is the total.
    term finished(const term& total) const;

    void compute(const vector_storage& result) const override;
    bool store_fused(const term& target, const term& value, const array_call& call) const override;
    bool is_same_as(const computed_array& other) const override;
    layout result_layout() const override;
    std::shared_ptr<const computed_array> widened_for(const type_info& output) const override;

    fold_rule rule;
    std::size_t length;

    /// Of a slice that has temporaries, which may turn out to be the outer item's: the source before it was
    /// dissolved, and the order of that.
    std::optional<std::pair<term, index_map>> as_written;
};

/// Folds, and stores in the target a value that reads the total as `staged`. Both are dissolved and ready,
/// and have an item for each result.
void store_totals(const axis_fold& fold, const term& target, const term& value, const queue_list& queues);

/// Does an assignment in which this fold, and maybe others, are broadcast along the rows that they fold.
/// Returns false, having done nothing, unless a row fits on the chip.
bool store_with_row_folds(const axis_fold& fold, const term& target, const term& value,
                          const array_call& call);

/// Gives a kernel instance `number` of the fold's `acc_t`, `combine` and `load_item`.
void add_fold_hooks(bound_recipe& code, std::size_t number, const fold_rule& rule, const term& accumulators);

/// The access of that term that ranges over the most memory. Null if it reads none.
const strided_space::access* widest_access(const strided_space& space, std::size_t term);

} // namespace vex::detail
