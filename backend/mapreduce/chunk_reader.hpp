#pragma once

#include "base/text_reader.hpp"
#include "mapreduce/setting.hpp"
#include "mapreduce/text_tasks.hpp"
#include "runtime/memory/pinned_bytes.hpp"

#include <optional>
#include <string>

namespace vex::detail::mapreduce {

struct file_share {
    std::size_t file; ///< among the paths
    byte_range part{};
};

/// What this rank reads, in whole tokens. Throws at once if a file is missing.
std::vector<file_share> own_file_shares(const job_setting& setting, const text_files& files);

/// Reads text files in chunks of whole tokens. No chunk spans two files.
class chunk_reader {
public:
    struct chunk {
        std::string_view content; ///< it lasts until the next is read
        record_place start;
    };

    /// The chunks lie in memory that is pinned for the queue's device.
    chunk_reader(const text_files& files, std::vector<file_share> shares,
                 const backend::command_queue& queue);

    /// It has at most `wanted` bytes, unless a token needs more. It is empty only at the end of the last
    /// file.
    chunk next(std::size_t wanted);

private:
    void open_next_file();
    void fill(std::size_t wanted);

    const text_files& files_;
    std::vector<file_share> shares_;
    separator_set separators_;
    std::size_t opened_ = 0;
    std::string label_;
    std::optional<text_reader> source_; ///< until its end

    pinned_bytes buffer_;
    std::size_t filled_ = 0;
    std::size_t given_ = 0;
    std::uint64_t offset_ = 0; ///< of the buffer, in the file
};

} // namespace vex::detail::mapreduce
