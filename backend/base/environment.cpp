#include "base/environment.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <charconv>
#include <cstdlib>

namespace vex::detail {

std::optional<std::string> environment_text(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

std::optional<std::size_t> environment_number(const char* name) {
    const auto text = environment_text(name);
    if (!text) return std::nullopt;

    std::size_t number = 0;
    const char* end = text->data() + text->size();
    const auto parsed = std::from_chars(text->data(), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end)
        throw error(formatted("{} is '{}'; it must be a whole number, 0 or more", name, *text));
    return number;
}

} // namespace vex::detail
