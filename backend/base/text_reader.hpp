// The text of any input file, in UTF-8: decompressed, decoded if a byte-order mark says so, and without that
// mark. Text with no mark passes as it is, whatever its bytes.
#pragma once

#include "base/byte_source.hpp"

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace vex::detail {

/// Errors blame `where`. A call waits for a pipe only while it has nothing to return, unless it decompresses.
class text_reader {
public:
    /// Only a divisible file can be read in part.
    text_reader(const std::string& path, byte_progress progress, place where, byte_range part = {});

    /// The size of a plain file that needs no decoding; for any other, 0.
    std::uint64_t divisible_size() const { return decoder_ ? 0 : file_.plain_size(); }

    /// Where the text begins in the file; 0 if it is decoded.
    std::uint64_t first_offset() const { return first_offset_; }

    /// Returns how many bytes it read, which is 0 only at the end.
    std::size_t read(char* bytes, std::size_t most, place where);

    /// Returns false at the end.
    bool append_block(std::string& text, place where);

private:
    void decode_block(place where);

    byte_source file_;
    std::uint64_t first_offset_;
    std::string_view encoding_;
    std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> decoder_{nullptr, iconv_close};
    std::string undecoded_;
    std::string ready_;
    std::size_t given_ = 0; ///< of `ready_`
};

/// In a divisible file, the first offset from `at` on that is 0, the end, or just behind a separator.
std::uint64_t next_boundary(const std::string& path, std::uint64_t at, std::string_view separators);

} // namespace vex::detail
