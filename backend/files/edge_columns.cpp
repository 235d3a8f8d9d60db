#include "files/edge_columns.hpp"

#include "files/words.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

namespace vex::detail {
namespace {

using column_index = std::optional<std::size_t>;

/// Reduces "Source ID", "source_node" and "SOURCE" to "source".
std::string column_stem(std::string_view name) {
    std::string stem = lower_case(name);
    std::erase_if(stem, [](char c) { return std::string_view(" _-.:").find(c) != std::string_view::npos; });
    for (const std::string_view suffix : {"id", "node", "vertex"})
        if (stem.size() > suffix.size() && stem.ends_with(suffix)) stem.resize(stem.size() - suffix.size());
    return stem;
}

/// Earlier stems are preferred.
column_index column_called(row_fields header, std::initializer_list<std::string_view> stems) {
    for (const std::string_view stem : stems)
        for (std::size_t column = 0; column < header.size(); ++column)
            if (column_stem(header[column]) == stem) return column;
    return std::nullopt;
}

column_index source_column(row_fields header) {
    return column_called(header, {"source", "src", "from", "origin"});
}

column_index target_column(row_fields header) {
    return column_called(header, {"target", "tgt", "dst", "dest", "destination", "to"});
}

column_index weight_column(row_fields header) {
    return column_called(header, {"weight", "weights", "cost", "distance", "length", "value"});
}

/// Unless both ends are named, they are the first two columns, after the unnamed index that pandas and R
/// write.
edge_columns end_columns(row_fields header, place where) {
    const column_index source = source_column(header);
    const column_index target = target_column(header);
    edge_columns columns;
    if (source && target) {
        columns.source = *source;
        columns.target = *target;
        columns.are_ends_named = true;
        return columns;
    }

    columns.source = header.front().empty() ? 1 : 0;
    columns.target = columns.source + 1;
    const column_index weight = weight_column(header);
    const bool may_number_edges =
        column_called(header, {"id", "index", "edge"}) == columns.source && header.size() > (weight ? 3 : 2);
    if (columns.target >= header.size() || source.value_or(columns.source) != columns.source ||
        target.value_or(columns.target) != columns.target || (weight && *weight <= columns.target) ||
        may_number_edges)
        where.fail(
            "the header does not show which columns hold the ends of an edge; call them source and target");
    return columns;
}

bool may_name_weights(row_fields header, std::size_t column) {
    return !column_called(header.subspan(column, 1), {"id", "index", "edge", "key", "label", "type", "time",
                                                      "timestamp", "ts", "date", "year", "unnamed0"});
}

/// Failing a name, the weights are the numbers that follow the ends, as in a file without a header.
void find_weights(row_fields header, row_fields sample, edge_columns& columns) {
    columns.weight = weight_column(header);
    if (columns.weight) return;

    const std::size_t next = std::max(columns.source, columns.target) + 1;
    if (next < header.size()) {
        if (may_name_weights(header, next))
            (holds_number(sample, next) ? columns.weight : columns.doubtful_weight) = next;
    } else if (header.size() == 3) {
        const std::size_t other = 3 - columns.source - columns.target;
        if (!header[other].empty() && may_name_weights(header, other)) columns.doubtful_weight = other;
    }
}

column_index chosen_weight_column(row_fields header, std::size_t width, std::string_view choice,
                                  place where) {
    if (choice == "none") return std::nullopt;
    for (std::size_t column = 0; column < header.size(); ++column)
        if (lower_case(header[column]) == lower_case(choice)) return column;

    const std::size_t position = number_in<std::size_t>(choice).value_or(0);
    if (position == 0 || position > width)
        where.fail("--weight is ", excerpt(choice), ", but none of the ", width,
                   " columns has that name or number");
    return position - 1;
}

} // namespace

bool holds_number(row_fields row, std::size_t column) {
    if (column >= row.size()) return false;
    std::string text(row[column]);
    std::ranges::replace(text, ',', '.');
    return is_finite_number(text);
}

std::optional<bool> is_header_row(row_fields first, row_fields second) {
    if (source_column(first) && target_column(first)) return true;
    for (std::size_t column = 0; column < first.size(); ++column)
        if (holds_number(first, column)) return false;

    if (first.front().empty()) return second.empty() || !second.front().empty();
    if (holds_number(second, 0) && holds_number(second, 1)) return true;
    if (first.size() > 2 && holds_number(second, 2)) return true;
    return std::nullopt;
}

edge_columns columns_under(row_fields header, row_fields sample, std::string_view weight, place where) {
    edge_columns columns = end_columns(header, where);
    if (weight.empty())
        find_weights(header, sample, columns);
    else
        columns.weight = chosen_weight_column(header, header.size(), weight, where);

    const column_index type = column_called(header, {"type"});
    if (type && *type < sample.size() && lower_case(sample[*type]).ends_with("directed"))
        columns.direction = type;

    columns.fewest_fields = 1 + std::max({columns.source, columns.target, columns.weight.value_or(0),
                                          columns.direction.value_or(0)});
    columns.most_fields = header.size();
    return columns;
}

edge_columns columns_without_header(row_fields sample, std::string_view weight, place where) {
    constexpr std::string_view no_attributes = "{}"; // as NetworkX writes them
    edge_columns columns;
    columns.fewest_fields = columns.most_fields = sample.size();
    if (!weight.empty()) {
        columns.weight = chosen_weight_column({}, sample.size(), weight, where);
        columns.fewest_fields = std::max<std::size_t>(2, columns.weight.value_or(0) + 1);
        if (!columns.weight) columns.most_fields = SIZE_MAX;
    } else if (sample.size() > 2 && sample[2] != no_attributes) {
        columns.weight = 2;
    }
    return columns;
}

} // namespace vex::detail
