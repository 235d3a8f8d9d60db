// Operands that are folds of whole expressions, whose results stay on the devices.
#pragma once

#include "algorithms/fold/fold_pass.hpp"
#include "terms/resident_value.hpp"

#include <vexil/compiled/algorithms/scalars.hpp>

namespace vex::detail {

class pending_total;
using total_list = short_list<const pending_total*, 4>;

/// The work behind an operand that is such a fold. It belongs to one call, which may run it in several ways.
class pending_total final : public preparation {
public:
    pending_total(term items, const total_kind& kind, callable op, std::uint64_t number);

    const term& items() const { return items_; }
    std::uint64_t number() const { return number_; }

    /// A plain sum then adds in the type that suits that output. Returns the type of its result.
    const type_ref& widen_for(const type_info& output) const;

    bool can_share_pass() const {
        return !result_.structure && kind_.by == total_kind::method::fold && !op_.captures.structure &&
               !op_->facts.is_exact_sum;
    }

    /// Leaves the result on these queues, unless it has run already.
    void run(const queue_list& queues) const;

    void prepare(operand& bound, const layout& call) const override;

private:
    friend void fold_together(const total_list& totals, const queue_list& queues, pass_stores stores);

    void find_exact_sum(const queue_list& queues) const;
    void find_index(const queue_list& queues) const;
    void take_result(term total) const;
    void take_identity() const;

    mutable term items_; ///< until it runs
    const total_kind& kind_;
    std::uint64_t number_;
    mutable type_ref accumulator_;
    mutable callable op_;
    mutable term result_;
};

/// Null for any other operand.
inline const pending_total* total_in(const operand& bound) {
    return dynamic_cast<const pending_total*>(bound.pending.get());
}

/// Makes the sums that reach the root of `value` through arithmetic alone as wide as their output.
void widen_sums(term& value, const type_ref& output);

/// Runs the folds in one pass, which also makes the stores.
void fold_together(const total_list& totals, const queue_list& queues, pass_stores stores);

} // namespace vex::detail
