// The checks that the primitives on segments share.
#pragma once

#include "algorithms/segments/segment_offsets.hpp"
#include "launch/known_launches.hpp"

#include <vexil/compiled/algorithms/segments.hpp>

#include <optional>

namespace vex::detail {

/// Throws unless there is at least one offset, and all are in the contexts of `queues`.
segment_offsets find_offsets(const char* operation, given_segments given, const queue_list& queues);

/// Only calls on known segments can be repeated, since others wait for their check.
void add_segments(call_signature& signature, const given_segments& given);

/// An output that gets a new layout only once the offsets have proved valid.
class pending_output {
public:
    pending_output(const char* operation, const vector_storage& output, const layout& shape);

    /// Where to write: the output itself, if it has the layout already.
    const vector_storage& storage() const { return replacement_ ? *replacement_ : output_; }
    void commit();

private:
    vector_storage output_;
    std::optional<vector_storage> replacement_;
};

} // namespace vex::detail
