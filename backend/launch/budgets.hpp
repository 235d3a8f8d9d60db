// How much a block takes on, whatever the types. The figures are tables in budgets/, one for each kind of
// GPU; benchmarks/sweep.cpp measures and prints such a table.
#pragma once

#include <vexil/backend/command_queue.hpp>

namespace vex::detail {

/// "Narrow" items have 1 or 2 bytes, and "wide" ones 16 or, if they are few, over 4 in all their operands.
/// "Small" inputs give each compute unit about one tile.
enum class tile_use {
    for_each,
    reduce,
    scan,
    narrow_scan,
    wide_scan,
    compacting_scan,
    selecting_scan,
    small_scan,
    small_wide_scan,
    radix_keys,
    radix_records,
    small_radix,
    merge_keys,
    merge_records,
    small_merge,
    segments,
    atomics,
    private_bins,
    digit_counts,
    small_digit_counts,
    splits,
    search,
    short_segments,
    gathering_segments, ///< of edges that read their sources; no threads if `segments` serves for those too
    strided,
    stencil,  ///< strided work that reads each item several times
    crossing, ///< the tile through which operands pass that disagree about the fastest axis
    axis_fold,
    row_fold, ///< folds and their broadcast
    window,
    sparse_rows,
    sharing_sparse_rows, ///< the largest block, where neighbouring rows read the same items
    push,
    pull
};

struct tile_budget {
    unsigned threads;
    unsigned thread_bytes;        ///< of items, in each thread's registers
    unsigned prefetch_kib = 0;    ///< how far ahead to prefetch, per compute unit
    unsigned pack_bytes = 16;     ///< of adjacent items in one thread, for scans
    unsigned blocks_per_unit = 0; ///< of a kernel whose blocks each go through many tiles

    bool operator==(const tile_budget&) const = default;
};

struct budget_row {
    tile_use use;
    tile_budget budget;
};

/// From the table for the queue's device, unless that use is overridden.
tile_budget budget_for(const backend::command_queue& queue, tile_use use);

/// How many tiles ahead to prefetch, if each reads so many bytes.
unsigned prefetch_tiles(const tile_budget& budget, const device_traits& device, std::size_t tile_bytes);

} // namespace vex::detail
