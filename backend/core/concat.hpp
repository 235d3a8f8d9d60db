#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace vex::detail {

inline void append_text(std::string& text, std::string_view piece) {
    text += piece;
}

template <std::integral Number>
void append_text(std::string& text, Number number) {
    text += std::to_string(number);
}

/// Joins texts and integers. Unlike a stream, it pays no heed to the global locale.
template <class... Pieces>
std::string concat(const Pieces&... pieces) {
    std::string text;
    (append_text(text, pieces), ...);
    return text;
}

template <class Texts>
std::string join(const Texts& texts, std::string_view separator) {
    std::string joined;
    std::string_view before;
    for (const auto& text : texts) {
        joined.append(before).append(text);
        before = separator;
    }
    return joined;
}

} // namespace vex::detail
