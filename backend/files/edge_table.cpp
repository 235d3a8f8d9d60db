#include "files/edge_table.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

constexpr std::string_view mixed_marks =
    "the weights have both points and commas; use one decimal mark, and do not group thousands";

} // namespace

edge_table::edge_table(line_reader& lines, const read_options& options) : lines_(lines) {
    if (!find_separator() || !read_row()) return;
    first_place_ = where_;
    if (row_.size() < 2)
        where_.fail("an edge needs a source and a target, but the line holds only ", excerpt(row_.front()));
    first_texts_ = std::vector<std::string>(row_.begin(), row_.end());
    first_row_.assign(first_texts_.begin(), first_texts_.end());

    const bool has_second = read_row();
    const row_fields second = has_second ? row_ : row_fields();
    if (has_second) lines_.put_back();

    const std::optional<bool> has_header =
        options.header ? options.header : is_header_row(first_row_, second);
    if (!has_header) first_verdict_ = verdict::likely_edge;
    if (has_header == true && !options.header) first_verdict_ = verdict::likely_header;
    is_first_row_due_ = !has_header.value_or(false);
    columns_ = is_first_row_due_ ? columns_without_header(first_row_, options.weight, first_place_)
                                 : columns_under(first_row_, second, options.weight, first_place_);
    if (columns_.direction) direction_ = lower_case(second[*columns_.direction]);
    where_ = first_place_;
}

/// Excel names the separator in a line such as "sep=;". Returns false if there are no rows.
bool edge_table::find_separator() {
    if (!lines_.next_data()) return false;
    const std::string_view line = lines_.line();
    if (line.size() == 5 && lower_case(line).starts_with("sep=")) {
        splitter_ = row_splitter(line.back());
    } else {
        splitter_ = row_splitter(separator_of(line, lines_.where()));
        lines_.put_back();
    }
    return true;
}

bool edge_table::next() {
    if (++steps_ == 2) lines_.keep_share();
    if (is_first_row_due_) {
        is_first_row_due_ = false;
        row_ = first_row_;
        return true;
    }
    if (!read_row()) {
        compare_decimal_marks();
        return false;
    }
    check_row();
    return true;
}

void edge_table::compare_decimal_marks() const {
    if (ranks().any(has_decimal_points_) && ranks().any(has_decimal_commas_))
        place{where_.file}.fail(mixed_marks);
}

bool edge_table::read_row() {
    while (lines_.next()) {
        where_ = lines_.where();
        if (lines_.is_comment()) {
            check_comment();
            continue;
        }
        row_ = splitter_.split(lines_.line(), where_);
        if (!row_.empty()) return true;
    }
    return false;
}

/// CSV has no comments of its own, so a row may begin with a hashtag or with a spreadsheet's "#N/A".
void edge_table::check_comment() {
    const std::string_view line = trimmed(lines_.line());
    if (splitter_.separator() == any_blanks || line.size() < 2) return;
    const char initial = lower_case(line.substr(1, 1)).front();
    const std::string_view first_field = line.substr(0, line.find(splitter_.separator()));
    if (initial >= 'a' && initial <= 'z' && first_field != line &&
        first_field.find(' ') == std::string_view::npos)
        where_.fail(excerpt(line), " may be a comment or an edge. Put a space after the ", line.substr(0, 1),
                    ", or quotes around the id");
}

void edge_table::check_row() {
    if (row_.size() >= 2 && columns_.weight >= row_.size())
        where_.fail("the weight, in column ", *columns_.weight + 1, ", is missing from ",
                    excerpt(lines_.line()), ". To do without weights, give --weight none");
    if (row_.size() < columns_.fewest_fields || row_.size() > columns_.most_fields)
        where_.fail("the first row has ", first_row_.size(), " fields, but ", excerpt(lines_.line()), " has ",
                    row_.size());
    if (const auto column = columns_.doubtful_weight; column && holds_number(row_, *column))
        where_.fail(excerpt(row_[*column]), ", under ", excerpt(first_row_[*column]),
                    ", may be a weight. Say which with --weight ", *column + 1, " or --weight none");
    if (columns_.direction && lower_case(row_[*columns_.direction]) != direction_)
        where_.fail("the type is ", excerpt(row_[*columns_.direction]), ", but the edges before are ",
                    direction_, "; a graph cannot mix the two");
}

double edge_table::weight() {
    const std::string_view text = row_[*columns_.weight];
    const std::optional<double> value = number_in<double>(text);
    return value && splitter_.separator() != ';' ? *value : unusual_weight(text);
}

/// Spreadsheets write semicolons where the decimal mark is a comma. A point beside it may group thousands.
double edge_table::unusual_weight(std::string_view text) {
    std::string spelling(text);
    if (splitter_.separator() == ';') {
        has_decimal_points_ |= text.find('.') != std::string_view::npos;
        has_decimal_commas_ |= text.find(',') != std::string_view::npos;
        if (has_decimal_points_ && has_decimal_commas_) where_.fail("with ", excerpt(text), " ", mixed_marks);
        std::ranges::replace(spelling, ',', '.');
    }
    const std::optional<double> value = number_in<double>(spelling);
    if (!value)
        where_.fail("the weight is ", excerpt(text),
                    ", which is not a number that a double holds. If column ", *columns_.weight + 1,
                    " has no weights, pick another with --weight, or give --weight none");
    return *value;
}

/// The words of a header do not come up again as vertices, and those of an edge nearly always do.
void edge_table::confirm_first_row(const graph_file& graph, unmarked_header header) const {
    if (first_verdict_ == verdict::certain) return;
    const std::string_view source = first_row_[columns_.source];
    const std::string_view target = first_row_[columns_.target];

    if (first_verdict_ == verdict::likely_edge) {
        if (header == unmarked_header::unlikely) return;
        const bool has_first = ranks().rank() == 0;
        const auto ends = ranks().gather(has_first ? std::array{graph.sources[0], graph.targets[0]}
                                                   : std::array{0U, 0U})[0];
        const auto meets_first = [&](const std::vector<std::uint32_t>& column) {
            return std::find_first_of(column.begin() + (has_first ? 1 : 0), column.end(), ends.begin(),
                                      ends.end()) != column.end();
        };
        if (ranks().any(meets_first(graph.sources) || meets_first(graph.targets))) return;
    } else {
        const int vertices = (graph.ids.find(source) ? 1 : 0) + (graph.ids.find(target) ? 1 : 0);
        if (vertices < (columns_.are_ends_named ? 2 : 1)) return;
    }
    first_place_.fail(excerpt(source), " and ", excerpt(target),
                      " may name columns or vertices. Say which with --header yes or --header no");
}

} // namespace vex::detail
