// Text for messages and kernels. Unlike a stream, it pays no heed to the global locale.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

namespace vex::detail {

template <class... Values>
using format_of = fmt::format_string<const Values&...>;

std::string formatted_from(fmt::string_view format, fmt::format_args values);

/// As fmt::format, whose body is compiled once, into this library: programs do not link libfmt.
template <class... Values>
std::string formatted(format_of<Values...> format, const Values&... values) {
    return formatted_from(format, fmt::make_format_args(values...));
}

std::string join_views(const std::vector<std::string_view>& texts, std::string_view separator);

template <class Texts>
std::string join(const Texts& texts, std::string_view separator) {
    return join_views(std::vector<std::string_view>(texts.begin(), texts.end()), separator);
}

} // namespace vex::detail
