#include "generate/helper_functions.hpp"

#include "core/concat.hpp"

namespace vex::detail {

std::string helper_functions::define(std::string_view stem, const std::string& definition) {
    const auto [entry, is_new] = names_.emplace(definition, concat(stem, names_.size()));
    if (is_new) text_ += concat("\n", fill_in(definition, {{"$NAME", entry->second}}));
    return entry->second;
}

std::string fill_in(std::string text,
                    std::initializer_list<std::pair<std::string_view, std::string>> values) {
    for (const auto& [placeholder, value] : values)
        for (std::size_t at = text.find(placeholder); at != std::string::npos;
             at = text.find(placeholder, at + value.size()))
            text.replace(at, placeholder.size(), value);
    return text;
}

} // namespace vex::detail
