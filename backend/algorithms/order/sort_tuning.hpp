// Chooses the shapes of the engines that order keys. No result depends on them.
#pragma once

#include "algorithms/each/records.hpp"
#include "launch/tuning.hpp"

#include <cstddef>
#include <optional>

namespace vex::detail {

inline constexpr std::size_t radix = 256;

struct radix_plan {
    launch_plan pass;
    std::size_t count_bytes;
    std::size_t line_bytes = 0;   ///< of shared memory, in which a tile is lined up
    bool stages_values = false;   ///< values cross it themselves, and not merely their offsets
    bool has_two_lines = false;   ///< it holds the keys and the values at once
    std::size_t sector_items = 1; ///< a warp does not leave part of so many to another
};

/// Returns nothing if the device has too little shared memory for these records.
std::optional<radix_plan> plan_radix(const work_range& where, record_bytes bytes);

/// For the kernel that counts all the digits of a one-sweep sort.
struct digit_count_plan {
    launch_plan launch;
    std::size_t blocks;
    std::size_t copies; ///< of each counter
};

digit_count_plan plan_digit_count(const work_range& where, std::size_t key_bytes);

/// For the kernel that settles the ties of leading digits.
launch_plan plan_tie_tiles(const work_range& where, record_bytes bytes);

/// Whether the merge engine is sooner done than the passes of a radix sort.
bool is_tiny_sort(const work_range& where, record_bytes bytes);

/// Throws if two records do not fit shared memory.
launch_plan plan_merge(const work_range& where, record_bytes bytes);

/// For merging all the first runs of a sort at once. Returns nothing if they are too many.
std::optional<launch_plan> plan_counting_merge(const work_range& where, record_bytes bytes, std::size_t runs);

/// For the launch that finds the splits of a merge's tiles.
struct splits_plan {
    launch_plan launch;
    unsigned ways;
};

/// Returns nothing if the tiles are so few that they find their own.
std::optional<splits_plan> plan_splits(const work_range& where, std::size_t tiles);

/// As in kernels/block/own_splits.cl.
struct split_search {
    static constexpr unsigned most_levels = 12;

    std::uint32_t levels;
    std::uint32_t lane_bits;
    std::uint32_t first_step;
};

/// For pairs of runs that fill so many tiles, and of which the shorter has at most `shorter_run` items.
split_search plan_split_search(const tile_shape& shape, std::size_t pair_tiles, std::size_t shorter_run);

/// For a segment to each block. Returns nothing if the longest does not fit, or most threads would idle.
std::optional<launch_plan> plan_segment_sort(const work_range& where, record_bytes bytes,
                                             std::size_t segments, std::size_t longest);

struct short_segments_plan {
    launch_plan launch;
    std::uint32_t group;         ///< the segments of one block
    std::uint32_t most_segments; ///< that a block has room for
};

/// Returns nothing if the longest does not fit a tile.
std::optional<short_segments_plan> plan_short_segments(const work_range& where, record_bytes bytes,
                                                       std::size_t segments, std::size_t longest);

struct search_plan {
    launch_plan launch;
    std::size_t pivots; ///< the most keys that a block keeps in shared memory
};

search_plan plan_search(const work_range& where, std::size_t key_bytes);

/// How many sorted keys a sample stands for; 1 if samples would not pay.
std::size_t search_stride(const work_range& needles, std::size_t sorted_size);

} // namespace vex::detail
