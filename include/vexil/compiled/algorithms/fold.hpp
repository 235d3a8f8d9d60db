// Reductions and scans, plain and by key.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>

namespace vex::detail {

enum class scan_kind { inclusive, exclusive };

/// For a primitive that cannot know the number of its results beforehand.
enum class output_size {
    fitted, ///< it resizes the outputs to that number
    given   ///< it writes to their front, and throws if they are smaller
};

/// Folds `init`, if given, and then every item, into `result`, which has the type that `op` is applied to.
/// Returns false, and leaves `result` alone, if there are no items. `queues` serve if the input has
/// no vector.
bool reduce(term input, const type_ref& type, const callable& op, const void* init, const queue_list& queues,
            void* result);

/// Accumulates in the type of `output`, which is also that of `init`. An inclusive scan may have none.
void scan(scan_kind kind, term input, const term& output, const callable& op, const void* init);

/// `op` gets each item and then the one before it, both as a `type`. What it returns is taken as a `result`.
void adjacent_difference(term input, const type_ref& type, const term& output, const type_ref& result,
                         const callable& op);

/// Whether two values of the type are equal member by member, whatever their padding holds.
bool members_agree(const type_info& type, const void* first, const void* second);

/// Runs of adjacent keys, and the values to fold within each.
struct keyed_values {
    term keys;
    term values;
    callable equal; ///< null for `==`
    callable op;
};

/// Each run starts from `init`. An inclusive scan may have none.
void scan_by_key(scan_kind kind, keyed_values input, const term& output, const void* init);

/// Returns the number of runs.
std::size_t reduce_by_key(const keyed_values& input, const term& keys, const term& totals,
                          output_size size = output_size::fitted);

} // namespace vex::detail
