// Text as the input of a job. A map gets each *piece*: a longest run of bytes, never empty, that holds no
// separator.
#pragma once

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/vector.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vex {

/// Lists of separators.
namespace split_at {

inline constexpr std::string_view lines = "\n\r";        ///< LF and CR
inline constexpr std::string_view words = " \t\n\v\f\r"; ///< ASCII white space

} // namespace split_at

/// Text on the devices. Copies share it.
class text {
public:
    text(const std::vector<backend::command_queue>& queues, std::string_view content,
         std::string_view separators = split_at::lines);

    /// Shares the vector's memory, if that is on one device.
    explicit text(const vector<char>& content, std::string_view separators = split_at::lines);

    /// No piece crosses from one partition to the next.
    /// @private
    const detail::vector_storage& storage() const { return *storage_; }
    /// The bytes at which it is split.
    const std::string& separators() const { return separators_; }

private:
    detail::checked<std::shared_ptr<const detail::vector_storage>> storage_;
    std::string separators_;
};

/// The limits of a job on text_files.
struct streaming_options {
    std::size_t memory = std::size_t{1} << 30; ///< the budget, in bytes, for the host and devices together
    std::string spill_folder{};                ///< by default, $TMPDIR or /tmp

    /// Is told, from any thread, how much of the current file has been read. A total of 0 is unknown.
    std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
};

/// Files that a job reads in chunks. They may be compressed with gzip, and "-" is standard input. A job on
/// files keeps to the budget, as does one on the results of such a job.
struct text_files {
    text_files(std::vector<backend::command_queue> on, std::vector<std::string> files,
               std::string_view between = split_at::lines, streaming_options limits = {})
        : queues(std::move(on)), paths(std::move(files)), separators(between), options(std::move(limits)) {}

    std::vector<backend::command_queue> queues; ///< where the job runs
    std::vector<std::string> paths;             ///< the files, in order
    std::string separators;                     ///< the bytes at which they are split
    streaming_options options;                  ///< the job's limits
};

} // namespace vex
