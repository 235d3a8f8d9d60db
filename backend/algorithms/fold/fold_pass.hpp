// One pass that folds an expression and leaves the total on the devices. It may also store to vectors, and
// take a sparse product as it is made.
#pragma once

#include "algorithms/fold/fold.hpp"

namespace vex::detail {

/// `target = value`; or nothing, if both are empty.
struct pass_stores {
    explicit operator bool() const { return target.structure != nullptr; }

    term target{};
    term value{};
};

/// Whether one pass can go over the items of both.
bool go_in_step(const term& a, const term& b);

bool can_store_while_folding(const pass_stores& stores);

/// Returns the fold of `values`, as a `type` on each of the queues; or an empty term if there are no items.
/// If they are a tuple, or there are stores, all must go in step.
term fold_in_one_pass(const type_ref& type, const callable& op, term values, const queue_list& queues,
                      pass_stores stores);

/// The fold of the partitions' totals, on each of the queues. Every one gets them all, and folds them alike.
term fold_on_each(const fold_operator& op, std::vector<buffer> totals, const layout& shape,
                  const queue_list& queues);

} // namespace vex::detail
