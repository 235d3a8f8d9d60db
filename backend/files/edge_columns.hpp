// Which column of an edge list holds what.
#pragma once

#include "files/row_splitter.hpp"

#include <cstddef>
#include <optional>
#include <string_view>

namespace vex::detail {

struct edge_columns {
    std::size_t source = 0;
    std::size_t target = 1;
    bool are_ends_named = false; ///< as "source" and "target", or the like
    std::optional<std::size_t> weight;
    std::optional<std::size_t> doubtful_weight; ///< is ignored as long as it holds no number
    std::optional<std::size_t> direction;       ///< Gephi's, which holds "Directed" or "Undirected"

    /// A row under a header may leave its last columns empty.
    std::size_t fewest_fields = 2;
    std::size_t most_fields = 2;
};

/// With a decimal point or comma.
bool holds_number(row_fields row, std::size_t column);

/// Whether a table's first row names its columns, if the first two rows tell. `second` may be empty.
std::optional<bool> is_header_row(row_fields first, row_fields second);

/// `sample` is the first edge, if there is one, and `weight` is that of `read_options`.
edge_columns columns_under(row_fields header, row_fields sample, std::string_view weight, place where);
edge_columns columns_without_header(row_fields sample, std::string_view weight, place where);

} // namespace vex::detail
