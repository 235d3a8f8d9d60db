// What the steps that build a matrix have in common. Each is a short kernel on plain arrays, and the steps of
// one file are compiled together, since a first matrix would otherwise wait for a dozen programs.
#pragma once

#include "launch/bound_recipe.hpp"

#include <string_view>
#include <vector>

namespace vex::detail {

/// One queue, and the unsigned type in which a matrix counts its rows, columns and entries.
struct workbench {
    /// The file, with BAND_LANES and number_t.
    bound_recipe program(std::string_view file) const;

    /// Runs a kernel that follows kernels/thread/tasks.cl. `weight` is about the entries that a task takes.
    void run(const bound_recipe& code, std::string_view kernel, std::size_t tasks, std::size_t weight,
             const argument_list& arguments) const;

    buffer numbers(std::size_t count) const { return {queue, byte_count(count, number->size)}; }
    buffer keys(std::size_t count) const { return {queue, byte_count(count, sizeof(std::uint64_t))}; }
    buffer zeros(std::size_t bytes) const;
    work_range range(std::size_t size) const { return {queue, 0, 0, size}; }

    /// A vector that shares the memory.
    term vector(const type_ref& item, const buffer& items) const;

    /// Replaces each number by the sum of those before it, and returns the last. Blocks.
    std::size_t sum_up(const buffer& counts) const;

    /// Sorts 64-bit keys, stably, and returns the place from which each came. Blocks.
    buffer sort(const buffer& keys) const;

    /// The lowest `bits` of each 64-bit key, as numbers.
    buffer low_bits(const buffer& keys, unsigned bits) const;

    /// The places below `size` at which the condition holds. Blocks.
    buffer places_where(const term& condition, std::size_t size) const;

    /// For each bound, how many of the ascending items lie below it. Blocks.
    std::vector<std::size_t> count_below(const type_ref& item, const buffer& ascending,
                                         const std::vector<std::size_t>& bounds) const;

    backend::command_queue queue;
    type_ref number;
};

/// The sum of two values; null for a type that only the user's code can add.
function_ref addition_of(const type_ref& value);

} // namespace vex::detail
