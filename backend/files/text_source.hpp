// The text of a file, a block at a time: decompressed, without a byte-order mark, and with '\n' for line
// ends.
#pragma once

#include "files/byte_source.hpp"

#include <iconv.h>

#include <memory>
#include <string>
#include <type_traits>

namespace vex::detail {

class text_source {
public:
    text_source(const std::string& path, byte_progress progress, place where, byte_range part = {});

    /// The size of a plain file in UTF-8, which can be read in parts; for any other, 0.
    std::uint64_t divisible_size() const { return utf16_ ? 0 : file_.plain_size(); }

    /// Returns false at the end of the file. Errors blame `where`.
    bool append_block(std::string& text, place where);

private:
    bool append_bytes(std::string& bytes, place where);
    void take_byte_order_mark(place where);
    void decode_utf16(std::string& text, place where);
    void unify_line_ends(std::string& text, std::size_t begin);

    byte_source file_;
    std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> utf16_{nullptr, iconv_close};
    std::string undecoded_;
    bool follows_carriage_return_ = false;
};

} // namespace vex::detail
