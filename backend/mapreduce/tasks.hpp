// Runs a map or a reduce. A first pass counts what each task emits, a scan gives each its room, and a second
// pass writes. No task waits for another, and the records come out in the order of the tasks.
#pragma once

#include "mapreduce/setting.hpp"

#include <vexil/mapreduce/job.hpp>

namespace vex::detail::mapreduce {

/// Whether a map's parameter after the input's own is a record_place.
enum class place_parameter { absent, present };

/// One device's calls of a function.
struct tasks {
    std::size_t device;
    std::size_t size;
    std::vector<term> arguments;

    /// If set, it makes the function that a task calls from the one that with_emitter() gives.
    std::function<function_ref(const function_ref&)> adapt{};
};

/// Hands the records over in batches of at most `batch_bytes`, unless one task emits more.
void run_tasks(const job_setting& setting, const stage& step, const tasks& work, std::size_t batch_bytes,
               record_consumer& next);

} // namespace vex::detail::mapreduce
