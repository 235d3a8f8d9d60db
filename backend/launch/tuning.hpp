// Chooses the shape of a launch. The choice is a pure function of the device, the types and the size,
// never of a timing, because the shape fixes the order in which floats are added.
#pragma once

#include "base/sizes.hpp"
#include "generate/kernel_files.hpp"
#include "launch/block_limit.hpp"
#include "launch/schedule.hpp"

#include <vexil/compiled/describe/type_info.hpp>

#include <algorithm>
#include <cstddef>

namespace vex::detail {

inline constexpr unsigned warp_threads = 32;

/// A count for a tile_shape.
constexpr unsigned clamped(std::size_t value, unsigned low, unsigned high) {
    return static_cast<unsigned>(std::clamp<std::size_t>(value, low, high));
}

/// The shape that spends a budget on items of that size. By default they are words.
constexpr tile_shape tile_of(const tile_budget& budget, std::size_t item_bytes = 4) {
    return {budget.threads, budget.thread_bytes / budget.pack_bytes,
            static_cast<unsigned>(budget.pack_bytes / item_bytes)};
}

enum class engine { for_each, reduce, scan };

/// The sizes, in bytes, that a shape has to suit.
struct workload {
    std::size_t widest_item = 1;     ///< among the vectors and values that are moved
    std::size_t narrowest_item = 16; ///< among the vectors
    std::size_t read_item = 0;       ///< all that is read for one item
    std::size_t written_item = 0;    ///< all that is written for every item
    std::size_t held_item = 1;       ///< all that a thread keeps of one item between fold and finish
    std::size_t accumulator = 1;
    std::size_t kept_item = 0;     ///< what a compacting sink sets aside for one item
    bool keeps_whole_tile = false; ///< it sets aside all of a tile at once, and not a third
    bool reads_hot_front = false;  ///< it gathers from a list whose first items are worth keeping in L1
    unsigned fed_pack = 0; ///< unless 0, a CPU gets the items so many at a time, and a GPU's threads one each
    unsigned calls = 0;    ///< functions called per item
};

struct launch_plan {
    schedule order;
    tile_shape shape;
    file_variant variant;
    bool outgrows_cache = false; ///< what is written will have left a CPU's cache before it is read
    std::size_t chunk_items = 0; ///< unless 0, a kernel's argument that says how many items a chunk has

    std::size_t blocks(std::size_t size) const {
        return chunk_items == 0 ? shape.tiles(size) : divide_up(size, chunk_items);
    }
};

/// The narrower of the two unsigned types that has a value to spare beside those below `end`.
const type_ref& index_type_for(const backend::command_queue& queue, std::size_t end);

/// The shape with no more threads than a block may have.
tile_shape narrowed(tile_shape shape, const backend::command_queue& queue);

file_variant variant_of(const backend::command_queue& queue);

/// What a kernel may declare. A GPU gives more only to memory that is sized at launch.
std::size_t usable_shared_bytes(const device_traits& device);

bool outgrows_cache(const backend::command_queue& queue, std::size_t written_bytes);

launch_plan plan_launch(const backend::command_queue& queue, engine which, const workload& work,
                        std::size_t size);

} // namespace vex::detail
