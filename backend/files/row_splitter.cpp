#include "files/row_splitter.hpp"

#include "files/words.hpp"

#include <algorithm>
#include <array>
#include <utility>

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

/// Removes the text up to the first comma that is in no string and no brackets.
std::string_view take_entry(std::string_view& rest) {
    char quote = '\0';
    int depth = 0;
    for (std::size_t at = 0; at < rest.size(); ++at) {
        const char c = rest[at];
        if (quote != '\0') {
            if (c == '\\') ++at;
            if (c == quote) quote = '\0';
        } else if (c == '\'' || c == '"') {
            quote = c;
        } else if (c == ',' && depth == 0) {
            return std::exchange(rest, rest.substr(at + 1)).substr(0, at);
        } else {
            depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
        }
    }
    return std::exchange(rest, {});
}

} // namespace

std::optional<std::string_view> attribute_in(std::string_view attributes, std::string_view key,
                                             const place& where) {
    if (!opens_attributes(attributes) || !attributes.ends_with('}'))
        where.fail("{} is not a dictionary of attributes, such as {{'weight': 4}}", excerpt(attributes));
    const std::string label = formatted("'{}':", key);
    for (std::string_view rest = attributes.substr(1, attributes.size() - 2); !rest.empty();) {
        const std::string_view entry = trimmed(take_entry(rest));
        if (!entry.starts_with(label)) continue;
        const std::string_view value = trimmed(entry.substr(label.size()));
        if (!value.starts_with("np.") || !value.ends_with(')')) return value;
        const std::size_t first = value.find('(') + 1; // as in np.float64(0.5)
        return value.substr(first, value.size() - 1 - first);
    }
    return std::nullopt;
}

char separator_of(std::string_view first_row, const place& where) {
    const std::string_view row = trimmed(first_row.substr(0, first_row.find("{'")));
    std::string_view rest = row;
    const std::array words{take_word(rest), take_word(rest), take_word(rest)};
    if (is_finite_number(words[0]) && is_finite_number(words[1])) return any_blanks;

    const auto count_of = [&](char c) { return std::ranges::count(row, c); };
    if (rest.empty() && is_finite_number(words[2]) && count_of('\t') == 1 &&
        count_of(',') + count_of(';') == 0)
        where.fail("{} has both a tab and a space, so it may be two names, or two names and a weight. Keep "
                   "to one separator, or put the names in quotes",
                   excerpt(row));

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
        if (fields_.size() >= 2) {
            if (rest.front() == '#' || rest.front() == '%') return;
            if (opens_attributes(rest)) return add(trimmed(rest), where);
        }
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
        if (fields_.size() == 2 && opens_attributes(rest)) return add(trimmed(rest), where);
        if (rest.starts_with('"')) {
            add(take_quoted(rest, where), where);
            skip_padding();
            if (!rest.empty() && rest.front() != separator_)
                where.fail("{} follows a closing quote", excerpt(rest));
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
    if (fields_.size() == most_columns)
        where.fail("there are more fields than the limit of {}", most_columns);
    fields_.emplace_back(field.data(), field.size());
}

} // namespace vex::detail
