// Chooses how the radix selection runs. No result depends on it.
#pragma once

#include "launch/bound_recipe.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>

namespace vex::detail {

/// What one block selects: the first `wanted` entries, and at most `room` in all.
struct select_quota {
    std::uint32_t wanted;
    std::uint32_t room;
};

struct sample_plan {
    std::uint32_t size;
    std::uint32_t stretch; ///< of the input, for each key of the sample
    select_quota quota;
    std::size_t capacity; ///< of the list of candidates
};

struct select_plan {
    launch_plan block; ///< its tile is the one that it can sort
    unsigned batch;
    unsigned bin_bits;
    select_quota quota;
    bool sorts_in_block;
    std::optional<sample_plan> sample; ///< none if the block had better read the input itself
};

/// For the first `count` keys, which are at least one. Returns nothing if a sort of them all would be sooner
/// done. `wide_bytes` is the size of wide_t in kernels/thread/entry.cl.
std::optional<select_plan> plan_select(const work_range& where, std::size_t count, std::size_t wide_bytes);

launch_plan plan_sift(const work_range& where, const workload& keys);

/// The blocks that pad a list.
std::size_t padding_blocks(const work_range& where, const select_plan& plan);

} // namespace vex::detail
