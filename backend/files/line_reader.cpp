#include "files/line_reader.hpp"

#include <algorithm>
#include <filesystem>

namespace vex::detail {
namespace {

std::size_t count_lines(const std::string& path, byte_range part) {
    line_source source(path, {}, {path}, part);
    std::size_t count = 0;
    bool is_open = false;
    for (std::string block; source.append_unified(block, {path}); block.clear()) {
        count += std::ranges::count(block, '\n');
        if (!block.empty()) is_open = block.back() != '\n';
    }
    return count + (is_open ? 1 : 0);
}

} // namespace

bool line_source::append_unified(std::string& text, place where) {
    const std::size_t begin = text.size();
    if (!append_block(text, where)) return false;
    if (!follows_carriage_return_ && text.find('\r', begin) == std::string::npos) return true;

    char* output = text.data() + begin;
    bool follows = follows_carriage_return_;
    for (const char c : std::string_view(text).substr(begin)) {
        if (c != '\n' || !follows) *output++ = c == '\r' ? '\n' : c;
        follows = c == '\r';
    }
    follows_carriage_return_ = follows;
    text.resize(output - text.data());
    return true;
}

void require_same_size(const std::string& path, rank_group& ranks) {
    if (ranks.size() == 1) return;
    const std::vector<std::uintmax_t> sizes = ranks.gather(std::filesystem::file_size(path));
    if (sizes[ranks.rank()] != sizes.front()) place{path}.fail("its size differs between the ranks");
}

// The lines are counted first, so that errors have their numbers. A file that cannot be entered in the middle
// is read from its start by every rank.
void line_reader::keep_share() {
    if (ranks_.size() == 1) return;
    require_same_size(label_, ranks_);
    const std::size_t rank = ranks_.rank();
    std::size_t passed = number_;
    byte_range part;
    if (const std::uint64_t size = source_.divisible_size()) {
        const auto start_of = [&](std::size_t each) {
            return next_boundary(label_, size * each / ranks_.size(), "\n");
        };
        part = {start_of(rank), start_of(rank + 1)};
        const std::vector<std::size_t> lines_before = ranks_.offsets(count_lines(label_, part));
        number_ = lines_before[rank];
        last_of_share_ = lines_before[rank + 1];
        last_of_file_ = lines_before.back();
    } else {
        number_ = 0;
        last_of_file_ = count_lines(label_, part);
        last_of_share_ = last_of_file_ * (rank + 1) / ranks_.size();
        passed = std::max(passed, last_of_file_ * rank / ranks_.size());
    }

    source_ = line_source(label_, progress_, {label_}, part);
    text_.clear();
    unread_ = 0;
    first_nul_ = std::string::npos;
    while (number_ < passed && next()) {
    }
}

bool line_reader::next() {
    if (number_ >= last_of_share_) {
        number_ = last_of_file_;
        return false;
    }
    std::size_t end = std::string_view(text_).find('\n', unread_);
    if (end == std::string::npos) end = read_to_line_end();
    if (first_nul_ < end)
        place{label_, number_ + 1}.fail(
            "a NUL byte shows that this is not text. Unpack any archive but gzip, and save text as UTF-8");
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
    for (std::size_t begin = text_.size(); source_.append_unified(text_, coming); begin = text_.size()) {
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
