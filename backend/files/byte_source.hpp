// The bytes of a file, or of standard input for "-", decompressed if they are gzip's.
#pragma once

#include "files/place.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

struct gzFile_s;

namespace vex::detail {

using byte_progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// Whether reading may have to wait for a writer, as on a pipe or a terminal.
bool may_stall(const std::string& path);

/// The size of a file that is not compressed and can be read at any offset; for any other, 0.
std::uint64_t plain_size(const std::string& path);

struct byte_range {
    std::uint64_t begin = 0;
    std::uint64_t end = UINT64_MAX;
};

/// In a plain file, the first offset from `at` on that is 0, the end, or just behind one of the separators.
std::uint64_t next_boundary(const std::string& path, std::uint64_t at, std::string_view separators);

/// Errors blame `where`.
class byte_source {
public:
    /// Only a plain file can be read in part.
    byte_source(const std::string& path, byte_progress progress, place where, byte_range part = {});

    std::uint64_t plain_size() const { return is_plain_ ? file_bytes_ : 0; }

    /// Returns how many it read, which is 0 only at the end.
    std::size_t read(char* bytes, std::size_t most, place where);

private:
    std::size_t read_through_zlib(char* bytes, std::size_t most, place where) const;
    std::size_t read_in_slices(char* bytes, std::size_t most, place where) const;

    int descriptor_; ///< which the file owns
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
    byte_progress progress_;
    std::uint64_t file_bytes_ = 0;
    byte_range part_;
    std::uint64_t bytes_read_ = 0;
    bool is_plain_ = false; ///< it is not compressed, and can be read at any offset
};

} // namespace vex::detail
