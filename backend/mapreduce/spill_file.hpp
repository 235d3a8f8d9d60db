#pragma once

#include "base/file_handle.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace vex::detail::mapreduce {

/// Bytes that stay in memory while they are few, and then move to a file. The file has no name, so no one
/// else can open it, and it vanishes with the process.
class spill_file {
public:
    /// An empty `folder` is the system's for temporary files.
    spill_file(std::string folder, std::size_t most_held)
        : folder_(std::move(folder)), most_held_(most_held) {}

    /// Returns their offset. Threads may append side by side, or read side by side.
    std::uint64_t append(std::string added);

    /// The bytes must come from one append.
    void read(std::uint64_t offset, std::size_t size, void* into) const;

private:
    void open_file();
    void write(std::string_view added) const;
    [[noreturn]] void fail(const char* action) const;

    std::string folder_;
    std::size_t most_held_;
    std::mutex mutex_;
    std::map<std::uint64_t, std::string> held_; ///< by offset
    std::uint64_t size_ = 0;
    file_handle file_;
};

} // namespace vex::detail::mapreduce
