// Turns each kind of input into waves of tasks.
#pragma once

#include "mapreduce/tasks.hpp"

#include <vexil/compiled/mapreduce/mapreduce.hpp>

namespace vex::detail::mapreduce {

struct task_consumer {
    place_parameter place;
    std::function<void(tasks)> run; ///< is called for the devices side by side
    std::function<void()> end_wave;
};

/// The tasks' arguments are the input's own: a token of text, or a key and a value; and perhaps a place.
void deal_tasks(const job_setting& setting, const text& input, const task_consumer& map);
void deal_tasks(const job_setting& setting, const text_files& input, const task_consumer& map);
void deal_tasks(const job_setting& setting, const dataset& input, const task_consumer& map);

} // namespace vex::detail::mapreduce
