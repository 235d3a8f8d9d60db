// Assignment. Like all the compiled algorithms in this folder, it needs no C++ types, only descriptions of
// them. All check sizes and devices first, and act as if they read every input before writing any output.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <span>
#include <string_view>

namespace vex::detail {

/// A tuple of targets takes a tuple of values. `queues`, if any, run it in place of the operands' own, and
/// must be in the same contexts. Where a target names an item twice, the last value stays.
void assign(term target, term value, const queue_list& queues = {});

/// How a compound assignment changes an item.
struct update_rule {
    std::string_view symbol; ///< `+` for `+=`
    expr step;               ///< the new item, from the parameters 0 and 1: the item and the value
};

/// Changes the target with each value in turn, as a serial loop would, even where it names an item twice. For
/// tuples there is a rule for each column.
void update(term target, term value, std::span<const update_rule> rules, const queue_list& queues = {});

/// Stores the items of one vector in another of its size, or in one that has no queues yet. They may be of
/// any type.
void copy_items(const vector_storage& from, vector_storage& to);

/// Trades the memory of two vectors or, if one is fixed, their items.
void swap_items(vector_storage& a, vector_storage& b);

/// Whether the operands of both sides fit the arguments of one kernel, on any device.
bool fits_one_kernel(const expr& target, const expr& value);

/// As `assign` of two tuples, with as many columns in each kernel as fit.
void assign_in_groups(term targets, term values, const queue_list& queues);

} // namespace vex::detail
