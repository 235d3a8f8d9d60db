#pragma once

#include "algorithms/fold/exact_rule.hpp"

#include <vexil/compiled/algorithms/array_folds.hpp>

#include <optional>
#include <vector>

namespace vex::detail {

/// How items become a result. Either function may be null.
struct fold_rule {
    fold_kind kind;
    type_ref result;
    type_ref accumulator;
    callable op;
    function_ref absorb{}; ///< makes an accumulator of an item, and may take its place among those folded
    function_ref finish{}; ///< makes the result of the total, and may take the number of items
    std::vector<std::byte> identity{}; ///< the result for no items, if there is one

    /// Of an exact sum whose results may be in doubt, and so must be stored and checked before they are used:
    /// the rule that decides them all.
    std::optional<exact_rule> second_attempt{};
};

/// For folds of `length` items, which are converted to `type`.
fold_rule standard_fold(fold_kind kind, const type_ref& type, std::size_t length);

/// The same fold, with the exact rule's accumulators and functions, and no second attempt.
fold_rule under_exact_rule(fold_rule fold, const exact_rule& exact);

} // namespace vex::detail
