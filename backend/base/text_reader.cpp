#include "base/text_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace vex::detail {
namespace {

struct byte_order_mark {
    std::string_view bytes;
    const char* encoding;
};

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

// The first begins with the third.
constexpr std::array<byte_order_mark, 4> wide_marks{{{{"\xff\xfe\0\0", 4}, "UTF-32LE"},
                                                     {{"\0\0\xfe\xff", 4}, "UTF-32BE"},
                                                     {"\xff\xfe", "UTF-16LE"},
                                                     {"\xfe\xff", "UTF-16BE"}}};

bool may_become_a_mark(std::string_view start) {
    return utf8_mark.starts_with(start) ||
           std::ranges::any_of(wide_marks, [&](const auto& mark) { return mark.bytes.starts_with(start); });
}

bool append_from(auto& source, std::string& bytes, place where) {
    constexpr std::size_t block_bytes = 1 << 17;
    const std::size_t begin = bytes.size();
    bytes.resize(begin + block_bytes);
    bytes.resize(begin + source.read(bytes.data() + begin, block_bytes, where));
    return bytes.size() > begin;
}

} // namespace

text_reader::text_reader(const std::string& path, byte_progress progress, place where, byte_range part)
    : file_(path, std::move(progress), where, part), first_offset_(part.begin) {
    if (part.begin > 0) return;
    while (may_become_a_mark(ready_) && append_from(file_, ready_, where)) {
    }
    if (ready_.starts_with(utf8_mark)) first_offset_ = given_ = utf8_mark.size();

    const auto* mark =
        std::ranges::find_if(wide_marks, [&](const auto& each) { return ready_.starts_with(each.bytes); });
    if (mark == wide_marks.end()) return;
    encoding_ = mark->encoding;
    iconv_t decoder = iconv_open("UTF-8", mark->encoding);
    if (reinterpret_cast<std::intptr_t>(decoder) == -1) where.fail("this system cannot decode {}", encoding_);
    decoder_.reset(decoder);
    undecoded_ = std::exchange(ready_, {}).substr(mark->bytes.size());
}

std::size_t text_reader::read(char* bytes, std::size_t most, place where) {
    if (given_ == ready_.size()) {
        if (!decoder_) return file_.read(bytes, most, where);
        decode_block(where);
    }
    const std::size_t count = ready_.copy(bytes, most, given_);
    given_ += count;
    return count;
}

bool text_reader::append_block(std::string& text, place where) {
    return append_from(*this, text, where);
}

// A character that a block cuts in two stays undecoded until the next. What precedes damage is given out
// first, so that the error has its line.
void text_reader::decode_block(place where) {
    given_ = 0;
    bool is_damaged = false;
    do {
        char* input = undecoded_.data();
        std::size_t input_left = undecoded_.size();
        std::size_t room = 2 * input_left;
        ready_.resize(room);
        char* output = ready_.data();
        is_damaged =
            iconv(decoder_.get(), &input, &input_left, &output, &room) == SIZE_MAX && errno != EINVAL;
        ready_.resize(ready_.size() - room);
        undecoded_.erase(0, undecoded_.size() - input_left);
    } while (ready_.empty() && !is_damaged && append_from(file_, undecoded_, where));
    if (ready_.empty() && !undecoded_.empty()) where.fail("the {} text is damaged or truncated", encoding_);
}

// No boundary falls inside a byte-order mark.
std::uint64_t next_boundary(const std::string& path, std::uint64_t at, std::string_view separators) {
    if (at == 0) return 0;
    at = std::max(at, utf8_mark.size()) - 1;
    text_reader file(path, {}, {path}, {.begin = at});
    for (std::string block; file.append_block(block, {path}); block.clear()) {
        const std::size_t found = block.find_first_of(separators);
        if (found != std::string::npos) return at + found + 1;
        at += block.size();
    }
    return file.divisible_size();
}

} // namespace vex::detail
