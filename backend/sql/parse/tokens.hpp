// Cuts SQL into tokens. It takes less than SQLite does, and declines the rest.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vex::detail::sql {

enum class token_kind { word, quoted_name, number, string, blob, parameter, symbol, end };

struct token {
    token_kind kind;
    std::string_view source;

    /// A word in lower case; a quoted name or a string without its quotes; a parameter as `?N`.
    std::string meaning;
};

/// The last one is the end.
std::vector<token> tokenise(std::string_view text);

/// Whether it is only space and comments, and perhaps a semicolon.
bool is_blank_statement(std::string_view text);

} // namespace vex::detail::sql
