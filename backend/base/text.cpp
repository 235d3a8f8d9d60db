#define FMT_HEADER_ONLY
#include "base/text.hpp"

#include <fmt/ranges.h>

namespace vex::detail {

std::string formatted_from(fmt::string_view format, fmt::format_args values) {
    return fmt::vformat(format, values);
}

std::string join_views(const std::vector<std::string_view>& texts, std::string_view separator) {
    return fmt::format("{}", fmt::join(texts, separator));
}

} // namespace vex::detail
