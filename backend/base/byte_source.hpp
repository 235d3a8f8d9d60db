// The bytes of a file, or of standard input for "-", decompressed if they are gzip's.
#pragma once

#include "base/file_handle.hpp"
#include "base/place.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

struct z_stream_s;

namespace vex::detail {

using byte_progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// Whether reading may have to wait for a writer, as on a pipe or a terminal.
bool may_stall(const std::string& path);

struct byte_range {
    std::uint64_t begin = 0;
    std::uint64_t end = UINT64_MAX;
};

/// Errors blame `where`.
class byte_source {
public:
    /// Only a plain file can be read in part.
    byte_source(const std::string& path, byte_progress progress, place where, byte_range part);

    /// The size of a file that is not compressed and can be read at any offset; for any other, 0.
    std::uint64_t plain_size() const { return is_plain_ ? file_bytes_ : 0; }

    /// Returns how many it read, which is 0 only at the end.
    std::size_t read(char* bytes, std::size_t most, place where);

private:
    std::size_t read_next(char* bytes, std::size_t most, place where);
    bool read_ahead(place where);
    std::size_t read_as_it_comes(char* bytes, std::size_t most, place where);
    std::size_t read_in_stretches(char* bytes, std::size_t most, place where);
    std::size_t decompress(char* bytes, std::size_t most, place where);

    file_handle file_;
    byte_progress progress_;
    byte_range part_;
    std::uint64_t file_bytes_ = 0;
    std::uint64_t bytes_read_ = 0; ///< from the file
    std::string ahead_;            ///< the last of those
    std::size_t used_ = 0;         ///< of `ahead_`
    bool is_plain_ = false;
    bool has_ended_ = false;
    std::shared_ptr<z_stream_s> gzip_;
    bool is_in_member_ = false;
};

} // namespace vex::detail
