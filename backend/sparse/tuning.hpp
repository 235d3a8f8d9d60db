// Chooses formats and shapes. As in launch/tuning.hpp, timings play no part.
#pragma once

#include "launch/tuning.hpp"
#include "sparse/bands.hpp"

namespace vex::detail {

struct row_lengths {
    std::size_t rows;
    std::size_t entries;
    std::size_t padded_entries; ///< if the rows went into bands as they come
    std::size_t longest;
};

bool are_even(const row_lengths& lengths);

/// Of even rows.
std::size_t longest_whole_row(std::size_t entries);

/// The entries for each member of a team, if uneven rows are to go to teams.
std::optional<std::size_t> team_piece(const backend::command_queue& queue, const row_lengths& lengths);
unsigned largest_team(const backend::command_queue& queue);

/// Up to this many repeats of an entry are added from left to right. It is a power of two.
std::uint64_t longest_serial_run();

std::size_t longest_piece();

/// Pieces from this length on are put beside others that read the same items.
std::size_t shortest_matched_piece();

/// How many adjacent pieces are sorted by length, where nearby rows may read nearby items.
std::size_t sorting_window();

bool diagonals_pay(std::size_t diagonal_steps, std::size_t listed_steps, std::size_t value_bytes);

// A column is popular if it occurs popular_count() times in a sample of the entries.
bool may_have_popular_columns(const backend::command_queue& queue, std::size_t columns, std::size_t entries);
std::size_t sampling_stride(std::size_t entries);
std::size_t popular_count(std::size_t columns, std::size_t samples);
bool copying_pays(std::size_t popular_samples, std::size_t samples);

/// The shape's `rows` are the steps that a tile's thread loads at once, or the bands of a chunk.
/// `step_bytes` is the size of an entry and an item.
launch_plan plan_bands(const backend::command_queue& queue, const bands& rows, std::size_t step_bytes);

/// For kernels/thread/tasks.cl. `weight` is about the entries that a task takes.
launch_plan plan_tasks(const backend::command_queue& queue, std::size_t weight);

} // namespace vex::detail
