#include "files/matrix_market.hpp"

#include "files/formats.hpp"
#include "files/id_lookup.hpp"

#include <algorithm>
#include <initializer_list>

namespace vex::detail {
namespace {

std::string banner_word(word_reader& words, std::string_view what,
                        std::initializer_list<std::string_view> choices, place where) {
    std::string word = words.keyword(what);
    if (std::ranges::find(choices, word) == choices.end())
        where.fail("the {} is {}, but must be one of: {}", what, excerpt(word), join(choices, ", "));
    return word;
}

matrix_header read_matrix_banner(line_reader& lines) {
    const bool has_banner = has_matrix_market_banner(lines);
    lines.next_filled();
    const place where = lines.where();
    if (!has_banner)
        where.fail(
            "a Matrix Market file begins with a line like '%%MatrixMarket matrix coordinate real general'");

    word_reader words = lines.words();
    words.word("banner");
    banner_word(words, "object", {"matrix"}, where);
    matrix_header header;
    header.is_array = banner_word(words, "layout", {"coordinate", "array"}, where) == "array";
    header.is_pattern =
        banner_word(words, "type of value", {"real", "double", "integer", "pattern"}, where) == "pattern";
    const std::string symmetry =
        banner_word(words, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}, where);
    if (symmetry != "general")
        header.symmetry = symmetry == "skew-symmetric" ? matrix_symmetry::skew : matrix_symmetry::symmetric;
    words.expect_end();

    if (header.is_pattern && (header.is_array || header.symmetry == matrix_symmetry::skew))
        where.fail("a pattern can be neither an array nor skew-symmetric");
    return header;
}

std::uint64_t array_entry_count(const matrix_header& header) {
    if (header.symmetry == matrix_symmetry::general) return header.rows * header.cols;
    const std::uint64_t triangle = header.rows * (header.rows + 1) / 2;
    return header.symmetry == matrix_symmetry::skew ? triangle - header.rows : triangle;
}

/// An array is stored column by column, and a symmetric one only from the diagonal down.
std::size_t first_array_row(const matrix_header& header, std::size_t col) {
    if (header.symmetry == matrix_symmetry::general) return 0;
    return header.symmetry == matrix_symmetry::skew ? col + 1 : col;
}

/// Calls `read_entry` with the words of each entry's line.
template <class ReadEntry>
void for_each_entry_line(line_reader& lines, std::uint64_t entries, const ReadEntry& read_entry) {
    const auto read_line = [&] {
        word_reader words = lines.words();
        read_entry(words);
        words.expect_end();
    };
    read_declared(lines, entries, "entries", [&] { return lines.next_data(); }, read_line);
}

matrix_entries read_array_entries(line_reader& lines, const matrix_header& header) {
    lines.leave_to_first_rank();
    matrix_entries entries;
    std::size_t col = 0;
    std::size_t row = first_array_row(header, col);
    for_each_entry_line(lines, header.entries, [&](word_reader& words) {
        if (const double value = words.real("value"); value != 0) {
            entries.rows.push_back(static_cast<std::uint32_t>(row));
            entries.cols.push_back(static_cast<std::uint32_t>(col));
            entries.values.push_back(value);
        }
        if (++row == header.rows) row = first_array_row(header, ++col);
    });
    return entries;
}

matrix_entries read_coordinate_entries(line_reader& lines, const matrix_header& header) {
    matrix_entries entries;
    bool has_upper = false;
    bool has_lower = false;
    lines.keep_share();
    for_each_entry_line(lines, header.entries, [&](word_reader& words) {
        const std::uint32_t row = entries.rows.emplace_back(words.index("row", header.rows));
        const std::uint32_t col = entries.cols.emplace_back(words.index("column", header.cols));
        if (!header.is_pattern) entries.values.push_back(words.real("value"));

        if (header.symmetry == matrix_symmetry::skew && row == col && entries.values.back() != 0)
            lines.where().fail("a skew-symmetric matrix has only zeros on its diagonal");
        has_upper |= row < col;
        has_lower |= row > col;
        if (entries.both_triangles_line == 0 && has_upper && has_lower)
            entries.both_triangles_line = lines.where().line;
    });
    return entries;
}

} // namespace

bool has_matrix_market_banner(line_reader& lines) {
    if (!lines.next_filled()) return false;
    const std::string first = lines.words().keyword("banner");
    lines.put_back();
    return first == "%%matrixmarket" || first == "%matrixmarket";
}

matrix_header read_matrix_header(line_reader& lines) {
    matrix_header header = read_matrix_banner(lines);
    if (!lines.next_data()) lines.where().fail("the file ends before the sizes of the matrix");
    word_reader words = lines.words();
    header.rows = words.count("number of rows", most_file_vertices);
    header.cols = words.count("number of columns", most_file_vertices);
    header.entries = header.is_array ? array_entry_count(header) : words.count("number of entries");
    words.expect_end();

    if (header.symmetry != matrix_symmetry::general && header.rows != header.cols)
        lines.where().fail("a symmetric matrix must be square, not {} by {}", header.rows, header.cols);
    return header;
}

matrix_entries read_matrix_entries(line_reader& lines, const matrix_header& header) {
    return header.is_array ? read_array_entries(lines, header) : read_coordinate_entries(lines, header);
}

void matrix_entries::mirror(matrix_symmetry symmetry) {
    if (symmetry == matrix_symmetry::general) return;
    const double sign = symmetry == matrix_symmetry::skew ? -1 : 1;
    for (std::size_t i = 0, stored = rows.size(); i < stored; ++i) {
        if (rows[i] == cols[i]) continue;
        rows.push_back(cols[i]);
        cols.push_back(rows[i]);
        if (!values.empty()) values.push_back(sign * values[i]);
    }
}

graph_file read_matrix_market(line_reader& lines) {
    const matrix_header header = read_matrix_header(lines);
    if (header.rows != header.cols)
        lines.where().fail("a graph needs a square matrix, but this one is {} by {}", header.rows,
                           header.cols);
    matrix_entries entries = read_matrix_entries(lines, header);

    // The two directions of a skew-symmetric entry differ in weight, so each must be an edge of its own.
    if (header.symmetry == matrix_symmetry::skew) entries.mirror(header.symmetry);
    return {.vertices = header.rows,
            .sources = std::move(entries.rows),
            .targets = std::move(entries.cols),
            .weights = std::move(entries.values),
            .is_undirected = header.symmetry == matrix_symmetry::symmetric,
            .ids = counted_ids(header.rows)};
}

} // namespace vex::detail
