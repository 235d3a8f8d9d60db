// Keyed values as a fold: the source and the operator that the by-key primitives share.
#pragma once

#include "algorithms/fold/fold.hpp"
#include "algorithms/fold/run_starts.hpp"
#include "terms/call_signature.hpp"

#include <vexil/compiled/algorithms/fold.hpp>

#include <cstddef>

namespace vex::detail {

/// An accumulator is (runs started, value since the last start).
class runs {
public:
    /// Values are folded as `value_type`. With several partitions it fetches their last keys, which blocks.
    runs(const keyed_values& input, const type_ref& value_type, const layout& shape);
    runs(const runs&) = delete;
    runs& operator=(const runs&) = delete;

    const fold& items() const { return items_; }

    /// An unsigned integer that can count the items.
    const type_ref& count_type() const { return count_type_; }

private:
    type_ref count_type_;
    run_starts starts_;
    fold items_;
};

/// It points into the input.
call_signature signature_of(const char* operation, const keyed_values& input);

/// A scan by key whose operands have been checked against `shape`, which the output has.
void scan_within_runs(scan_kind kind, keyed_values input, const term& output, const void* init,
                      const layout& shape);

} // namespace vex::detail
