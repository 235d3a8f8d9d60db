// Words and numbers in a line of text. Nothing here heeds the locale.
#pragma once

#include "base/place.hpp"

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vex::detail {

constexpr bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

inline void skip_blanks(std::string_view& text) {
    while (!text.empty() && is_blank(text.front()))
        text.remove_prefix(1);
}

inline std::string_view trimmed(std::string_view text) {
    skip_blanks(text);
    while (!text.empty() && is_blank(text.back()))
        text.remove_suffix(1);
    return text;
}

/// Removes the first word from the text. It is empty if there is none.
inline std::string_view take_word(std::string_view& text) {
    skip_blanks(text);
    std::size_t length = 0;
    while (length < text.size() && !is_blank(text[length]))
        ++length;
    const std::string_view word = text.substr(0, length);
    text.remove_prefix(length);
    return word;
}

/// The number that the whole text spells, if the type can hold it.
template <class Number>
inline std::optional<Number> number_in(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    const char* const begin = text.data();
    const char* const end = begin + text.size();
    Number value{};
    const auto [stop, failure] = std::from_chars(begin, end, value);
    if (failure != std::errc() || stop != end) return std::nullopt;
    return value;
}

/// Unlike `number_in`, it takes "Nan" and "Infinity" for words.
bool is_finite_number(std::string_view text);

bool is_all_digits(std::string_view text);

/// Changes only ASCII letters.
[[gnu::noinline]] std::string lower_case(std::string_view text);

/// A stretch of a file as a message shows it: in quotes, short, and without control characters.
[[gnu::noinline]] std::string excerpt(std::string_view text);

/// Takes the words of a line in turn, and throws if one is not what the format wants. `what` names it.
class word_reader {
public:
    word_reader(std::string_view line, place where) : rest_(trimmed(line)), where_(where) {}

    bool at_end() const { return rest_.empty(); }

    std::string_view word(std::string_view what);
    std::string keyword(std::string_view what) { return lower_case(word(what)); }
    double real(std::string_view what);
    std::uint64_t count(std::string_view what, std::uint64_t limit = UINT64_MAX);

    /// Reads a number from 1 to `size`, and returns one less.
    std::uint32_t index(std::string_view what, std::size_t size);

    void expect_end() const;

private:
    std::string_view rest_;
    place where_;
};

} // namespace vex::detail
