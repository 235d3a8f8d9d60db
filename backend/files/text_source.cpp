#include "files/text_source.hpp"

#include <utility>

namespace vex::detail {
namespace {

constexpr unsigned text_block_bytes = 1 << 17;

} // namespace

text_source::text_source(const std::string& path, byte_progress progress, place where, byte_range part)
    : file_(path, std::move(progress), where, part) {
    append_bytes(undecoded_, where);
    if (part.begin == 0) take_byte_order_mark(where);
}

bool text_source::append_block(std::string& text, place where) {
    const std::size_t begin = text.size();
    if (!append_bytes(undecoded_, where) && undecoded_.empty()) return false;
    if (utf16_) {
        decode_utf16(text, where);
    } else {
        text += undecoded_;
        undecoded_.clear();
    }
    unify_line_ends(text, begin);
    return true;
}

bool text_source::append_bytes(std::string& bytes, place where) {
    const std::size_t begin = bytes.size();
    bytes.resize(begin + text_block_bytes);
    const std::size_t count = file_.read(bytes.data() + begin, text_block_bytes, where);
    bytes.resize(begin + count);
    return count > 0;
}

void text_source::take_byte_order_mark(place where) {
    if (undecoded_.starts_with("\xef\xbb\xbf")) {
        undecoded_.erase(0, 3);
    } else if (undecoded_.starts_with("\xff\xfe") || undecoded_.starts_with("\xfe\xff")) {
        iconv_t decoder = iconv_open("UTF-8", "UTF-16");
        if (reinterpret_cast<std::intptr_t>(decoder) == -1) where.fail("this system cannot decode UTF-16");
        utf16_.reset(decoder);
    }
}

/// A character that the block cuts in two stays undecoded until the next.
void text_source::decode_utf16(std::string& text, place where) {
    char* input = undecoded_.data();
    std::size_t input_left = undecoded_.size();
    std::size_t room = 2 * input_left;
    text.resize(text.size() + room);
    char* output = text.data() + text.size() - room;
    iconv(utf16_.get(), &input, &input_left, &output, &room);
    if (input_left == undecoded_.size()) where.fail("the UTF-16 text is damaged or truncated");

    text.resize(text.size() - room);
    undecoded_.erase(0, undecoded_.size() - input_left);
}

void text_source::unify_line_ends(std::string& text, std::size_t begin) {
    if (!follows_carriage_return_ && text.find('\r', begin) == std::string::npos) return;
    char* output = text.data() + begin;
    bool follows = follows_carriage_return_;
    for (const char c : std::string_view(text).substr(begin)) {
        if (c != '\n' || !follows) *output++ = c == '\r' ? '\n' : c;
        follows = c == '\r';
    }
    follows_carriage_return_ = follows;
    text.resize(output - text.data());
}

} // namespace vex::detail
