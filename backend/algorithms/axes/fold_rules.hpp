#pragma once

#include <vexil/compiled/algorithms/array_folds.hpp>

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
};

/// For folds of `length` items, which are converted to `type`.
fold_rule standard_fold(fold_kind kind, const type_ref& type, std::size_t length);

} // namespace vex::detail
