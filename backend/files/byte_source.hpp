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

/// Errors blame `where`.
class byte_source {
public:
    byte_source(const std::string& path, byte_progress progress, place where);

    /// Returns how many it read, which is 0 only at the end.
    std::size_t read(char* bytes, std::size_t most, place where);

private:
    std::size_t read_through_zlib(char* bytes, std::size_t most, place where) const;
    std::size_t read_in_slices(char* bytes, std::size_t most, place where) const;

    int descriptor_; ///< which the file owns
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
    byte_progress progress_;
    std::uint64_t file_bytes_ = 0;
    std::uint64_t bytes_read_ = 0;
    bool is_plain_ = false; ///< it is not compressed, and can be read at any offset
};

} // namespace vex::detail
