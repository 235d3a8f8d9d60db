// The scan engine: the running fold of a source, handed to a sink.
#pragma once

#include "algorithms/fold/fold.hpp"

#include <vexil/compiled/algorithms/fold.hpp>

#include <cstddef>
#include <span>

namespace vex::detail {

enum class sink_kind {
    stores,   ///< one result per item; it gives result_t, result_of() and store_result()
    compacts, ///< writes some items, each with the fold before it; it gives what run_total_sink.cl lists
    selects   ///< the same, where that fold is only their count; it gives what select_sink.cl lists
};

/// Unless it stores, a carry must always exist.
struct sink {
    sink_kind kind = sink_kind::stores;
    bound_recipe code{};
    std::size_t payload_bytes = 0; ///< of what a kept item takes with it
};

/// Writes the fold before each item, or through it, to `output`.
sink scan_sink(scan_kind kind, const term& output);

/// `init` is an accumulator, or null. Several partitions are summarised first.
void scan(const fold& items, const sink& out, const void* init, const layout& shape);

/// The same, for a caller that has already called summarise(), or has one partition and needs no summaries.
void scan(const fold& items, const sink& out, const void* init, const layout& shape,
          std::span<const std::byte> summaries);

} // namespace vex::detail
