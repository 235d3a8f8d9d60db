// Sorts, groups and combines the records of one batch, none of which may be empty.
#pragma once

#include "mapreduce/batch.hpp"

#include <vexil/mapreduce/job.hpp>

namespace vex::detail::mapreduce {

class key_order {
public:
    explicit key_order(const job_info& job);

    bool is_built_in() const { return is_built_in_; }

    /// The keys in the form that is_before() takes.
    term comparable(const device_column& keys) const { return keys.view(view_); }
    term is_before(const term& a, const term& b) const;

    /// Stable. It may reorder the batch that it is given.
    batch sorted(const batch& records) const;

    /// The index of each group's first record, as 64 bits, and then the number of records.
    untyped_vector group_starts(const device_column& sorted_keys) const;

    /// A record for each group, with its first key and the fold of its values, in an order that repeats.
    batch combined(const batch& records, const callable& op) const;

    /// The same for fixed-size records that are expressions, under the built-in order.
    batch combined(const backend::command_queue& queue, const records& terms, const callable& op) const;

    /// Sorts what combined() returns.
    batch sorted_once_combined(const batch& records) const;

private:
    untyped_vector order_of_repeated_strings(const device_column& keys) const;

    bool is_built_in_;
    direction way_;
    callable before_;
    function_ref view_; ///< of a string; null for other keys
};

} // namespace vex::detail::mapreduce
