// Reads sparse matrices from Matrix Market files, on the host.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace vex {

/// A matrix in the CSR form that `SpMat` and `sparse::matrix` take. Row i has the entries
/// [ptr[i], ptr[i + 1]) of `col` and `val`, in the order of the file and with its repeats.
struct matrix_file {
    std::size_t rows = 0;         ///< the number of rows
    std::size_t cols = 0;         ///< the number of columns
    std::vector<std::size_t> ptr; ///< where each row's entries begin, and then their number
    std::vector<std::size_t> col; ///< each entry's column
    std::vector<double> val;      ///< each entry's value
};

/// Fills in the other half of a symmetric or skew-symmetric matrix, and gives a pattern the value 1.
/// The file may be compressed with gzip, and "-" is standard input. One that is malformed, truncated or
/// complex throws an `error` that reads "FILE:LINE: cause".
matrix_file read_matrix(const std::string& path);

} // namespace vex
