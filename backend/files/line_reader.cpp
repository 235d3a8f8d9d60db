#include "files/line_reader.hpp"

namespace vex::detail {

bool line_reader::next() {
    std::size_t end = std::string_view(text_).find('\n', unread_);
    if (end == std::string::npos) end = read_to_line_end();
    if (first_nul_ < end)
        place{label_, number_ + 1}.fail(
            "a NUL byte shows that this is not text. Unpack any archive but gzip, "
            "and save text as UTF-8");
    if (end == std::string::npos) return false;

    line_ = {text_.data() + unread_, end - unread_};
    unread_ = end + 1;
    ++number_;

    std::string_view marks = line_;
    skip_blanks(marks);
    first_mark_ = marks.empty() ? '\0' : marks.front();
    return true;
}

/// Drops the lines that have been read, and returns where the next one ends, if there is one.
std::size_t line_reader::read_to_line_end() {
    constexpr std::size_t longest_line = std::size_t{1} << 30;
    const place coming{label_, number_ + 1};
    if (first_nul_ != std::string::npos) return std::string::npos;

    text_.erase(0, unread_);
    unread_ = 0;
    for (std::size_t begin = text_.size(); source_.append_block(text_, coming); begin = text_.size()) {
        first_nul_ = text_.find('\0', begin);
        const std::size_t end = text_.find('\n', begin);
        if (end != std::string::npos || first_nul_ != std::string::npos) return end;
        if (text_.size() > longest_line) coming.fail("the line is longer than the limit of 1 GiB");
    }
    if (text_.empty()) return std::string::npos;
    text_ += '\n';
    return text_.size() - 1;
}

} // namespace vex::detail
