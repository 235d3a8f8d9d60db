// Cuts the lines of a list into fields.
#pragma once

#include "base/place.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vex::detail {

using row_fields = std::span<const std::string_view>;

/// The separator that stands for any run of spaces and tabs.
inline constexpr char any_blanks = ' ';

/// Whether the text opens a Python dictionary, in which NetworkX writes an edge's attributes.
inline bool opens_attributes(std::string_view text) {
    return text.starts_with("{'") || text.starts_with("{}");
}

/// The text of the value that such a dictionary has for the key.
std::optional<std::string_view> attribute_in(std::string_view attributes, std::string_view key,
                                             const place& where);

/// The separator of a list with this first row.
char separator_of(std::string_view first_row, const place& where);

class row_splitter {
public:
    explicit row_splitter(char separator) : separator_(separator) {}

    char separator() const { return separator_; }

    /// Takes off quotes, the blanks around each field, and empty fields at the end. The result lasts as long
    /// as the line does, or until the next call.
    row_fields split(std::string_view line, const place& where);

private:
    void split_at_blanks(std::string_view rest, const place& where);
    void split_at_separators(std::string_view rest, const place& where);
    std::string_view take_quoted(std::string_view& rest, const place& where);
    void add(std::string_view field, const place& where);

    char separator_;
    std::vector<std::string_view> fields_;
    std::string unquoted_;
};

} // namespace vex::detail
