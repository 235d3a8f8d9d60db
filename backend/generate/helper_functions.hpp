// The functions that hooks call where an expression needs statements of its own.
#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace vex::detail {

class helper_functions {
public:
    /// Returns the name that replaces `$NAME` in the definition. Equal definitions are written once.
    std::string define(std::string_view stem, const std::string& definition);

    const std::string& text() const { return text_; }

private:
    std::map<std::string, std::string> names_;
    std::string text_;
};

/// Replaces each placeholder, in the order given.
std::string fill_in(std::string text, std::initializer_list<std::pair<std::string_view, std::string>> values);

} // namespace vex::detail
