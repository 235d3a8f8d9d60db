// Deals text files out to the ranks, as one long text, so that the ranks' order is that of the files.
#pragma once

#include "files/byte_source.hpp"
#include "mapreduce/setting.hpp"

namespace vex::detail::mapreduce {

struct file_share {
    std::size_t file; ///< among the paths
    byte_range part{};
};

/// What this rank reads, in whole pieces. Throws at once if a file is missing.
std::vector<file_share> own_file_shares(const job_setting& setting, const text_files& files);

} // namespace vex::detail::mapreduce
