// Which algorithm the engines run on a queue, and with what shape.
#pragma once

#include "launch/budgets.hpp"

#include <vexil/backend/command_queue.hpp>

#include <cstddef>
#include <optional>

namespace vex::detail {

enum class schedule {
    look_back, ///< tiles in registers; one pass, in which each tile waits for the totals before it
    two_pass,  ///< the same tiles; their carries come from a reduce pass
    chunks     ///< blocks of one thread, each on a contiguous range that fits its cache
};

/// A thread takes `rows` packs of `pack` adjacent items, and the threads of a block take adjacent packs.
/// A chunk is the tile of a block with one thread.
struct tile_shape {
    unsigned threads = 1;
    unsigned rows = 1;
    unsigned pack = 1;
    unsigned prefetch_tiles = 0; ///< how far ahead a block asks the cache to fetch; 0 for not at all

    std::size_t items() const { return std::size_t{threads} * rows * pack; }
    std::size_t tiles(std::size_t size) const { return (size + items() - 1) / items(); }
};

/// Tests and tuning sweeps replace the engines' choices with these.
struct overrides {
    std::optional<schedule> forced_schedule{};
    std::optional<tile_shape> forced_shape{}; ///< tiles need a multiple of 32 threads; packs, a power of two
    std::optional<budget_row> forced_budget{};
    bool portable = false;    ///< leave out the NVIDIA-only kernel files
    bool wide_counts = false; ///< sort as if there were more than 2^30 keys
    bool no_cache = false;    ///< store as if every output were larger than a CPU's cache
};

/// Not safe while other threads use the queue. Until it is called, $VEXIL_SCHEDULE gives the forced schedule.
void set_overrides(const backend::command_queue& queue, const overrides& choices);
const overrides& overrides_of(const backend::command_queue& queue);

class known_launches;
known_launches& known_launches_of(const backend::command_queue& queue);

schedule schedule_of(const backend::command_queue& queue);

} // namespace vex::detail
