// Which column of an edge list holds what.
#pragma once

#include "files/row_splitter.hpp"

#include <vexil/graph/file.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace vex::detail {

struct edge_columns {
    std::size_t source = 0;
    std::size_t target = 1;
    bool are_ends_named = false; ///< as "source" and "target", or the like, or by the options
    std::optional<std::size_t> weight;
    std::string weight_attribute;               ///< its key, if that column holds dictionaries
    std::optional<std::size_t> doubtful_weight; ///< is ignored as long as it holds no number
    std::optional<std::size_t> direction;       ///< Gephi's, which holds "Directed" or "Undirected"

    /// A row under a header may leave its last columns empty.
    std::size_t fewest_fields = 2;
    std::size_t most_fields = 2;
};

/// A finite one, with a decimal point or comma.
std::optional<double> field_number(row_fields row, std::size_t column);

inline bool holds_number(row_fields row, std::size_t column) {
    return field_number(row, column).has_value();
}

/// Whether a list's first row names its columns, if the options or the first two rows tell. `second` may be
/// empty.
std::optional<bool> is_header_row(row_fields first, row_fields second, const read_options& options);

/// Where the words of a header suggest that the source and the target are, as "from_account" and "user_to"
/// do. It is reason for doubt, but not for a choice: "from_date" and "to_date" suggest as much.
std::optional<std::pair<std::size_t, std::size_t>> suggested_ends(row_fields header);

/// `header` is empty if there is none, and `sample` is the first edge, if there is one.
edge_columns find_columns(row_fields header, row_fields sample, const read_options& options, place where);

} // namespace vex::detail
