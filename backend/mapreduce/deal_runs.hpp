// The shuffle between ranks. Each gets a range of the keys, and the pages of all runs that may hold those.
#pragma once

#include "mapreduce/key_range.hpp"
#include "mapreduce/page_list.hpp"

namespace vex::detail::mapreduce {

struct dealt_runs {
    key_range keys;
    std::vector<page_list> runs; ///< in the order of the ranks. Their end pages may hold other keys too
};

dealt_runs deal_runs(const job_setting& setting, const job_info& job, const std::vector<page_list>& runs);

} // namespace vex::detail::mapreduce
