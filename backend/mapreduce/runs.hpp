// What the shuffle does with sorted runs: it deals them out to the ranks, and merges them.
#pragma once

#include "mapreduce/key_range.hpp"
#include "mapreduce/page_list.hpp"

#include <vexil/mapreduce/job.hpp>

namespace vex::detail::mapreduce {

struct dealt_runs {
    key_range keys;
    std::vector<page_list> runs; ///< in the order of the ranks. Their end pages may hold other keys too
};

/// Each rank gets a range of the keys, and the pages of all runs that may hold those.
dealt_runs deal_runs(const job_setting& setting, const job_info& job, const std::vector<page_list>& runs);

/// Gives `next` sorted batches of whole groups, combined if the job combines. Earlier runs win ties.
void merge_runs(const job_setting& setting, const job_info& job, std::vector<page_list> runs,
                record_consumer& next);

} // namespace vex::detail::mapreduce
