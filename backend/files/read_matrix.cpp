#include "files/formats.hpp"
#include "files/matrix_market.hpp"

#include <vexil/sparse/file.hpp>

#include <numeric>

namespace vex::detail {
namespace {

/// A counting sort by row. Placing the entries from the last to the first leaves each offset at its row's
/// start.
matrix_file compress_matrix_rows(const matrix_header& header, const matrix_entries& entries) {
    const std::size_t count = entries.rows.size();
    matrix_file matrix{.rows = header.rows,
                       .cols = header.cols,
                       .ptr = std::vector<std::size_t>(header.rows + 1),
                       .col = std::vector<std::size_t>(count),
                       .val = std::vector<double>(count)};
    for (const std::uint32_t row : entries.rows)
        ++matrix.ptr[row];
    std::partial_sum(matrix.ptr.begin(), matrix.ptr.end(), matrix.ptr.begin());

    for (std::size_t i = count; i-- > 0;) {
        const std::size_t at = --matrix.ptr[entries.rows[i]];
        matrix.col[at] = entries.cols[i];
        matrix.val[at] = header.is_pattern ? 1 : entries.values[i];
    }
    return matrix;
}

matrix_file read_compressed_rows(const std::string& path) {
    line_reader lines(path, {});
    const matrix_header header = read_matrix_header(lines);
    matrix_entries entries = read_matrix_entries(lines, header);

    // Mirroring a matrix that was stored whole would double it.
    if (header.symmetry != matrix_symmetry::general && entries.both_triangles_line != 0)
        place{lines.where().file, entries.both_triangles_line}.fail(
            "a symmetric file stores one triangle, but this has entries in both. If it stores the whole "
            "matrix, its banner should say 'general'");
    entries.mirror(header.symmetry);
    return compress_matrix_rows(header, entries);
}

} // namespace
} // namespace vex::detail

vex::matrix_file vex::read_matrix(const std::string& path) {
    return detail::read_within_memory(path, [&] { return detail::read_compressed_rows(path); });
}
