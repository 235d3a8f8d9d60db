// Matrix Market: a banner, a line of sizes, and then a line for each entry.
#pragma once

#include "files/line_reader.hpp"

#include <cstdint>
#include <vector>

namespace vex::detail {

enum class matrix_symmetry { general, symmetric, skew };

struct matrix_header {
    bool is_array = false;
    bool is_pattern = false;
    matrix_symmetry symmetry = matrix_symmetry::general;
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::uint64_t entries = 0;
};

/// As the file stores them, but counted from 0, and without the zeros of an array.
struct matrix_entries {
    std::vector<std::uint32_t> rows;
    std::vector<std::uint32_t> cols;
    std::vector<double> values; ///< none for a pattern

    /// The first line by which there are entries on both sides of the diagonal, or 0.
    std::size_t both_triangles_line = 0;

    /// Adds the entries that the symmetry implies.
    void mirror(matrix_symmetry symmetry);
};

/// Stops on the line of sizes.
matrix_header read_matrix_header(line_reader& lines);
matrix_entries read_matrix_entries(line_reader& lines, const matrix_header& header);

} // namespace vex::detail
