#include "files/words.hpp"

#include <algorithm>
#include <cmath>

namespace vex::detail {

bool is_finite_number(std::string_view text) {
    const std::optional<double> value = number_in<double>(text);
    return value && std::isfinite(*value);
}

bool is_all_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return lowered;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string shown(text.substr(0, longest));
    for (char& c : shown)
        if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') c = c == '\t' ? ' ' : '?';
    return formatted("'{}{}", shown, text.size() > longest ? "...'" : "'");
}

std::string_view word_reader::word(std::string_view what) {
    if (at_end()) where_.fail("the line ends before the {}", what);
    return take_word(rest_);
}

double word_reader::real(std::string_view what) {
    const std::string_view text = word(what);
    const std::optional<double> value = number_in<double>(text);
    if (!value) where_.fail("the {} is {}, which is not a number that a double holds", what, excerpt(text));
    return *value;
}

std::uint64_t word_reader::count(std::string_view what, std::uint64_t limit) {
    const std::string_view text = word(what);
    const std::optional<std::uint64_t> value = number_in<std::uint64_t>(text);
    if (!value || *value > limit)
        where_.fail("the {} is {}, but must be an integer from 0 to {}", what, excerpt(text), limit);
    return *value;
}

std::uint32_t word_reader::index(std::string_view what, std::size_t size) {
    const std::string_view text = word(what);
    const std::uint32_t value = number_in<std::uint32_t>(text).value_or(0);
    if (value == 0 || value > size)
        where_.fail("the {} is {}, but must be an integer from 1 to {}", what, excerpt(text), size);
    return value - 1;
}

void word_reader::expect_end() const {
    if (!at_end()) where_.fail("the line should end before {}", excerpt(trimmed(rest_)));
}

} // namespace vex::detail
