#pragma once

#include "mapreduce/page_list.hpp"

#include <vexil/mapreduce/job.hpp>

namespace vex::detail::mapreduce {

/// Gives `next` sorted tables of whole groups, combined if the job combines. Earlier runs win ties.
void merge_runs(const job_setting& setting, const job_info& job, std::vector<page_list> runs,
                record_consumer& next);

} // namespace vex::detail::mapreduce
