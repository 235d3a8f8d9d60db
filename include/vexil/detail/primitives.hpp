// The compiled primitives that the typed API calls. They need no C++ types, only descriptions of them.
// All check sizes and devices first, and act as if they read every input before writing any output.
#pragma once

#include <vexil/detail/scan_kind.hpp>
#include <vexil/detail/term.hpp>

#include <cstddef>

namespace vex::detail {

/// Lets the structure depend on the operands: tagged slots with equal data share a parameter, and narrow
/// stencils get their width. The results are the same without it.
void specialise(term& lowered);

/// A tuple of targets takes a tuple of values. `queues`, if any, run it in place of the operands' own, and
/// must be in the same contexts.
void assign(term target, term value, const queue_list& queues = {});

/// Folds `init`, if given, and then every item, into `result`, which has the type that `op` is applied to.
/// Returns false, and leaves `result` alone, if there are no items. `queues` serve if the input has
/// no vector.
bool reduce(const term& input, const type_ref& type, const function_ref& op, const void* init,
            const queue_list& queues, void* result);

/// Accumulates in the type of `output`, which is also that of `init`. An inclusive scan may have none.
void scan(scan_kind kind, term input, const term& output, const function_ref& op, const void* init);

/// Runs of adjacent keys, and the values to fold within each.
struct keyed_values {
    term keys;
    term values;
    function_ref equal; ///< null for `==`
    function_ref op;
};

/// An exclusive scan starts each run from `init`; an inclusive one ignores it.
void scan_by_key(scan_kind kind, keyed_values input, const term& output, const void* init);

/// Both return the number of runs. The first resizes the outputs to it; the second throws if they are
/// smaller.
std::size_t reduce_by_key(keyed_values input, const term& keys, const term& totals);
std::size_t reduce_by_key_into(keyed_values input, const term& keys, const term& totals);

} // namespace vex::detail
