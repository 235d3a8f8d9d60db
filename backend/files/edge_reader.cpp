#include "files/edge_reader.hpp"

#include <algorithm>
#include <cmath>

namespace vex::detail {
namespace {

constexpr std::string_view mixed_marks =
    "the weights have both points and commas; use one decimal mark, and do not group thousands";

constexpr std::string_view row_separators = ",;\t|";

[[noreturn]] void refuse_as_matrix(const place& where) {
    where.fail(
        "this looks like an adjacency matrix. Save it with a row for each edge, or as Matrix Market. If "
        "each row is an edge, say which columns hold its ends with --from and --to");
}

/// A number, perhaps with a currency's sign before it or a unit after it.
bool is_quantity(std::string_view field) {
    constexpr std::string_view digits = "0123456789";
    const std::size_t first = field.find_first_of(digits);
    if (first == std::string_view::npos) return false;
    const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
    const std::string_view number = field.substr(first, field.find_last_of(digits) + 1 - first);
    return std::ranges::none_of(lower_case(field.substr(0, first)), is_letter) &&
           (is_finite_number(number) || number.find_first_not_of("0123456789.,") == std::string_view::npos);
}

bool has_numbers_after_first(row_fields row) {
    for (std::size_t column = 1; column < row.size(); ++column)
        if (!holds_number(row, column)) return false;
    return true;
}

/// As the numbers do that label the columns of a matrix.
bool ascends(row_fields row) {
    for (std::size_t column = 1; column < row.size(); ++column)
        if (!holds_number(row, column - 1) || field_number(row, column) <= field_number(row, column - 1))
            return false;
    return true;
}

/// After a corner, the first column has the label of the first row.
bool opens_labelled_matrix(row_fields first, row_fields second) {
    return first.size() > 2 && second.size() == first.size() && first[1] == second[0] &&
           !holds_number(first, 0) && has_numbers_after_first(second) &&
           (first[0].empty() || !holds_number(first, 1)) && holds_number(first, 1) == holds_number(first, 2);
}

} // namespace

edge_reader::edge_reader(line_reader& lines, const read_options& options)
    : lines_(lines), has_comments_(options.comments) {
    const bool has_lines = find_separator();
    const std::optional<comment> above_rows = last_comment_;
    if (has_lines && read_row())
        read_first_rows(options);
    else if (first_comment_)
        splitter_ = row_splitter(first_comment_->text[first_comment_->text.find_first_of(row_separators)]);

    are_columns_known_ = true;
    if (above_rows && is_first_row_due_ && !columns_.are_ends_named) check_commented_header(*above_rows);
    for (const std::optional<comment>& passed : {first_comment_, above_rows, last_comment_})
        if (passed) check_comment(passed->text, passed->where);
}

/// Excel names the separator in a line such as "sep=;". Returns false if there are no rows.
bool edge_reader::find_separator() {
    for (; lines_.next_filled(); pass_comment()) {
        if (is_comment()) continue;
        const std::string_view line = lines_.line();
        if (line.size() == 5 && lower_case(line).starts_with("sep=")) {
            splitter_ = row_splitter(line.back());
        } else {
            splitter_ = row_splitter(separator_of(line, lines_.where()));
            lines_.put_back();
        }
        return true;
    }
    return false;
}

void edge_reader::read_first_rows(const read_options& options) {
    first_place_ = where_;
    if (row_.size() < 2)
        where_.fail("an edge needs a source and a target, but the line holds only {}", excerpt(row_.front()));
    first_texts_ = std::vector<std::string>(row_.begin(), row_.end());
    first_row_.assign(first_texts_.begin(), first_texts_.end());

    const bool has_second = read_row();
    const row_fields second = has_second ? row_ : row_fields();
    if (has_second) lines_.put_back();
    where_ = first_place_;
    if (options.header != false && options.from.empty() && opens_labelled_matrix(first_row_, second))
        refuse_as_matrix(where_);

    const std::optional<bool> has_header = is_header_row(first_row_, second, options);
    if (!has_header) first_row_is_ = guess::likely_edge;
    if (has_header == true && !options.header) first_row_is_ = guess::likely_header;
    is_first_row_due_ = !has_header.value_or(false);
    const row_fields sample = is_first_row_due_ ? first_row_ : second;
    columns_ = find_columns(is_first_row_due_ ? row_fields() : first_row_, sample, options, where_);
    if (columns_.direction) direction_ = lower_case(second[*columns_.direction]);
    are_ids_integers_ = !options.names && columns_.source == 0 && holds_number(sample, 0);
    if (!columns_.are_ends_named && has_numbers_after_first(sample)) matrix_width_ = sample.size();
    is_numbered_ = is_first_row_due_ && ascends(first_row_);
}

bool edge_reader::next() {
    if (++steps_ == 2) lines_.keep_share();
    if (is_first_row_due_) {
        is_first_row_due_ = false;
        row_ = first_row_;
    } else if (!read_row()) {
        compare_decimal_marks();
        return false;
    }
    check_row();
    if (steps_ <= opening_rows_.size()) note_opening_row();
    return true;
}

void edge_reader::compare_decimal_marks() const {
    if (ranks().any(has_decimal_points_) && ranks().any(has_decimal_commas_))
        place{where_.file}.fail("{}", mixed_marks);
}

bool edge_reader::read_row() {
    while (lines_.next()) {
        where_ = lines_.where();
        if (is_comment()) {
            pass_comment();
            continue;
        }
        row_ = splitter_.split(lines_.line(), where_);
        if (!row_.empty()) return true;
    }
    return false;
}

void edge_reader::pass_comment() {
    if (has_comments_) return;
    const std::string_view line = trimmed(lines_.line());
    if (are_columns_known_) return check_comment(line, lines_.where());
    last_comment_ = comment{std::string(line), lines_.where()};
    if (!first_comment_ && line.find_first_of(row_separators) != std::string_view::npos && !is_blank(line[1]))
        first_comment_ = last_comment_;
}

/// CSV has no comments of its own, so a row may begin with a hashtag, with an order's number or with a
/// spreadsheet's "#N/A". Only the last of those can stand where integer ids do.
void edge_reader::check_comment(std::string_view line, const place& where) const {
    const char separator = splitter_.separator();
    const auto fields = static_cast<std::size_t>(std::ranges::count(line, separator)) + 1;
    if (separator == any_blanks || fields < columns_.fewest_fields) return;

    const std::size_t first_end = line.find(separator);
    const std::string_view first_field = line.substr(1, first_end - 1);
    const std::string_view after_separator = line.substr(first_end + 1, 1);
    const bool is_above_rows = where.line < first_place_.line;
    if (first_field.starts_with(' ')) {
        if (is_above_rows || are_ids_integers_ || fields > columns_.most_fields || after_separator == " ")
            return;
    } else if (first_field.empty()) {
        if (separator == '\t' && fields > columns_.most_fields) return;
    } else if (are_ids_integers_ && after_separator != line.substr(0, 1)) {
        const char initial = lower_case(first_field).front();
        if (is_above_rows || initial < 'a' || initial > 'z' ||
            first_field.find(' ') != std::string_view::npos)
            return;
    }
    where.fail("{} may be a comment or a row. Say which with --comments yes or --comments no", excerpt(line));
}

/// NumPy, for one, writes its header as a comment.
void edge_reader::check_commented_header(const comment& last) const {
    std::string names = last.text.substr(1);
    std::erase(names, '"');
    row_splitter splitter(splitter_.separator());
    const row_fields header = splitter.split(names, last.where);
    const std::pair ends(columns_.source, columns_.target);
    if (header.size() == first_row_.size() && suggested_ends(header).value_or(ends) != ends)
        last.where.fail("by the comment {}, the first two columns are not the source and the target. Give "
                        "their numbers with --from and --to",
                        excerpt(last.text));
}

void edge_reader::note_opening_row() {
    if (row_.size() < small_matrix) return;
    for (std::size_t column = 0; column < small_matrix; ++column)
        opening_rows_[steps_ - 1][column] = field_number(row_.last(small_matrix), column).value_or(NAN);
}

/// As many rows as there are numbers in a row, perhaps after a label or below a row of them. Three weighted
/// edges are that too, so the smallest matrix needs a further sign. A matrix of 0 and 1 has two ids, whatever
/// its shape.
void edge_reader::refuse_matrix(const graph_file& graph) const {
    if (matrix_width_ < small_matrix) return;
    const std::vector<std::size_t> starts = ranks().offsets(graph.sources.size());
    const std::size_t rows = starts.back();
    const std::size_t label_rows = rows == matrix_width_ + 1 && is_numbered_ ? 1 : 0;
    const bool is_square = rows - label_rows == matrix_width_ || rows + 1 == matrix_width_;
    if (rows < small_matrix) return;
    if (matrix_width_ > small_matrix && graph.vertices == 2 && graph.ids[0] == "0" && graph.ids[1] == "1")
        refuse_as_matrix({where_.file});
    if (!is_square) return;

    bool has_diagonal = false;
    bool is_binary = true;
    bool has_fractional_id = false;
    for (std::size_t own = 0; rows - label_rows == small_matrix && own < graph.sources.size(); ++own) {
        const std::size_t row = starts[ranks().rank()] + own;
        if (row < label_rows) continue;
        const auto& numbers = opening_rows_[own + (ranks().rank() == 0 ? 0 : 1)];
        has_diagonal |= numbers[row - label_rows] != 0;
        is_binary &= std::ranges::all_of(numbers, [](double number) { return number == 0 || number == 1; });
        has_fractional_id |= matrix_width_ == small_matrix && std::fmod(numbers[1], 1) > 0;
    }
    if (!ranks().any(has_diagonal) || !ranks().any(!is_binary) || ranks().any(has_fractional_id))
        refuse_as_matrix({where_.file});
}

void edge_reader::check_row() {
    if (row_.size() >= 2 && columns_.weight >= row_.size())
        where_.fail("the weight, in column {}, is missing from {}. To do without weights, give --weight none",
                    *columns_.weight + 1, excerpt(lines_.line()));
    if (row_.size() < columns_.fewest_fields || row_.size() > columns_.most_fields)
        where_.fail("the first row has {} fields, but {} has {}", first_row_.size(), excerpt(lines_.line()),
                    row_.size());
    if (const auto column = columns_.doubtful_weight;
        column && *column < row_.size() && is_quantity(row_[*column]))
        where_.fail("{0}, in column {1}, may be a weight. Say which with --weight {1} or --weight none",
                    excerpt(row_[*column]), *column + 1);
    if (columns_.direction && lower_case(row_[*columns_.direction]) != direction_)
        where_.fail("the type is {}, but the edges before are {}; a graph cannot mix the two",
                    excerpt(row_[*columns_.direction]), direction_);
}

double edge_reader::weight() {
    const std::string_view text = row_[*columns_.weight];
    if (!columns_.weight_attribute.empty()) return attribute_weight(text);
    const std::optional<double> value = number_in<double>(text);
    return value && splitter_.separator() != ';' ? *value : unusual_weight(text);
}

/// As in NetworkX, an edge without the attribute weighs 1.
double edge_reader::attribute_weight(std::string_view attributes) {
    const std::optional<std::string_view> text = attribute_in(attributes, columns_.weight_attribute, where_);
    if (!text) return 1;
    has_weight_attribute_ = true;
    const std::optional<double> value = number_in<double>(*text);
    if (!value) where_.fail("the weight is {}, which is not a number that a double holds", excerpt(*text));
    return *value;
}

bool edge_reader::lacks_weight_attribute(const read_options& options) const {
    if (columns_.weight_attribute.empty() || ranks().any(has_weight_attribute_)) return false;
    if (!options.weight.empty())
        place{where_.file}.fail("--weight is {}, but no edge has that attribute", excerpt(options.weight));
    return true;
}

/// Spreadsheets write semicolons where the decimal mark is a comma. A point beside it may group thousands.
double edge_reader::unusual_weight(std::string_view text) {
    std::string spelling(text);
    if (splitter_.separator() == ';') {
        has_decimal_points_ |= text.find('.') != std::string_view::npos;
        has_decimal_commas_ |= text.find(',') != std::string_view::npos;
        if (has_decimal_points_ && has_decimal_commas_) where_.fail("with {} {}", excerpt(text), mixed_marks);
        std::ranges::replace(spelling, ',', '.');
    }
    const std::optional<double> value = number_in<double>(spelling);
    if (!value)
        where_.fail(
            "the weight is {}, which is not a number that a double holds. If column {} has no "
            "weights, pick another with --weight, or give --weight none. --from and --to pick the ends",
            excerpt(text), *columns_.weight + 1);
    return *value;
}

/// The words of a header do not come up again as vertices, and those of an edge nearly always do.
void edge_reader::confirm_first_row(const graph_file& graph, list_origin origin) const {
    if (first_row_is_ == guess::certain) return;
    const std::string_view source = first_row_[columns_.source];
    const std::string_view target = first_row_[columns_.target];

    if (first_row_is_ == guess::likely_edge) {
        if (origin == list_origin::bare_edges) return;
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
    first_place_.fail("{} and {} may name columns or vertices. Say which with --header yes or --header no",
                      excerpt(source), excerpt(target));
}

} // namespace vex::detail
