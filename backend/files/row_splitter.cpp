#include "files/row_splitter.hpp"

#include "files/words.hpp"

#include <algorithm>
#include <array>

namespace vex::detail {
namespace {

/// A tab beside a comma or semicolon is only padding.
bool separates_fields(char candidate, std::string_view row) {
    bool is_quoted = false;
    char before = '\0';
    for (const char c : row) {
        if (c == '"') is_quoted = !is_quoted;
        if (c == candidate && !is_quoted && (c != '\t' || (before != ',' && before != ';'))) return true;
        if (!is_blank(c)) before = c;
    }
    return false;
}

} // namespace

char separator_of(std::string_view first_row, const place& where) {
    const std::string_view row = trimmed(first_row);
    std::string_view rest = row;
    const std::array words{take_word(rest), take_word(rest), take_word(rest)};
    if (is_finite_number(words[0]) && is_finite_number(words[1])) return any_blanks;

    const auto count_of = [&](char c) { return std::ranges::count(row, c); };
    if (rest.empty() && is_finite_number(words[2]) && count_of('\t') == 1 &&
        count_of(',') + count_of(';') == 0)
        where.fail(excerpt(row),
                   " has both a tab and a space, so it may be two names, or two names and a weight. "
                   "Keep to one separator, or put the names in quotes");

    for (const char candidate : {'\t', ';', ',', '|'})
        if (separates_fields(candidate, row)) return candidate;
    return any_blanks;
}

row_fields row_splitter::split(std::string_view line, const place& where) {
    fields_.clear();
    unquoted_.clear();
    if (separator_ == any_blanks ||
        (separator_ == '\t' && trimmed(line).find('\t') == std::string_view::npos))
        split_at_blanks(line, where);
    else
        split_at_separators(line, where);

    while (!fields_.empty() && fields_.back().empty())
        fields_.pop_back();
    return fields_;
}

void row_splitter::split_at_blanks(std::string_view rest, const place& where) {
    for (skip_blanks(rest); !rest.empty(); skip_blanks(rest)) {
        const bool is_comment = fields_.size() >= 2 && (rest.front() == '#' || rest.front() == '%');
        if (is_comment) return;
        add(rest.front() == '"' ? take_quoted(rest, where) : take_word(rest), where);
    }
}

void row_splitter::split_at_separators(std::string_view rest, const place& where) {
    const auto skip_padding = [&] {
        while (!rest.empty() && is_blank(rest.front()) && rest.front() != separator_)
            rest.remove_prefix(1);
    };
    for (;; rest.remove_prefix(1)) {
        skip_padding();
        if (rest.starts_with('"')) {
            add(take_quoted(rest, where), where);
            skip_padding();
            if (!rest.empty() && rest.front() != separator_)
                where.fail(excerpt(rest), " follows a closing quote");
        } else {
            const std::string_view field(rest.begin(), std::ranges::find(rest, separator_));
            add(trimmed(field), where);
            rest.remove_prefix(field.size());
        }
        if (rest.empty()) return;
    }
}

/// Within quotes, two of them stand for one.
std::string_view row_splitter::take_quoted(std::string_view& rest, const place& where) {
    // With room for the rest of the line, later fields do not move this one.
    const std::size_t begin = unquoted_.size();
    if (unquoted_.capacity() < begin + rest.size()) unquoted_.reserve(begin + rest.size());
    for (;; unquoted_ += '"') {
        const std::size_t closing = rest.find('"', 1);
        if (closing == std::string_view::npos) where.fail("a quote is not closed on its line");
        unquoted_ += rest.substr(1, closing - 1);
        rest.remove_prefix(closing + 1);
        if (!rest.starts_with('"')) return trimmed(std::string_view(unquoted_).substr(begin));
    }
}

void row_splitter::add(std::string_view field, const place& where) {
    constexpr std::size_t most_columns = 1 << 16;
    if (fields_.size() == most_columns) where.fail("there are more fields than the limit of ", most_columns);
    fields_.emplace_back(field.data(), field.size());
}

} // namespace vex::detail
