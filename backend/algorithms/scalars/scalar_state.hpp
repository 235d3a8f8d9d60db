// An assignment to a device_scalar overwrites nothing: it gives the scalar another resident_value. So a copy
// costs no work, and arithmetic can wait for the kernels that need its result.
#pragma once

#include "launch/bound_recipe.hpp"
#include "terms/resident_value.hpp"

#include <vexil/compiled/algorithms/scalars.hpp>

namespace vex::detail {

struct scalar_storage::state {
    type_ref type;
    queue_list queues;
    resident_data value;
    resident_data home{}; ///< null until a recording uses it
};

using scalar_state = scalar_storage::state;

/// What a scalar on these queues becomes. `value` has no folds pending. `old` is the value that it replaces.
resident_data resolve_scalar(const type_ref& type, const queue_list& queues, term value,
                             const resident_value* old = nullptr);

/// Runs a kernel that has one thread.
void launch_alone(const backend::command_queue& queue, const bound_recipe& kernel, std::string_view entry,
                  const argument_list& arguments);

/// Reads all the values, which have only scalars, and then stores each in its buffer.
void store_scalars(const backend::command_queue& queue, const term& buffers, const term& values);

/// The same for one value, and all the copies of its target.
void store_scalar(const resident_value& target, const type_ref& type, const term& value);

} // namespace vex::detail
