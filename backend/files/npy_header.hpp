// The start of a file in NumPy's format, versions 1 to 3: a mark, a version, a length, and then the text of a
// Python dictionary that describes the items.
#pragma once

#include "base/file_handle.hpp"
#include "base/place.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace vex::detail {

/// The type of an item, in NumPy's terms.
struct npy_type {
    bool operator==(const npy_type&) const = default;

    /// As in `float32`.
    std::string name() const;

    char kind = 'f';       ///< one of b, i, u, f and c; or B for bfloat16, which no file holds
    std::size_t bytes = 0; ///< of an item
};

struct npy_header {
    npy_type type;
    bool is_swapped = false; ///< its byte order is not the host's
    bool is_fortran = false; ///< the first axis runs fastest
    std::vector<std::size_t> shape{};
    std::size_t data_offset = 0;
};

/// Throws unless the file is one of numbers, and has all that its header claims.
npy_header read_npy_header(const file_handle& file, place where);

/// For items in row-major order and the host's byte order.
std::string npy_header_text(npy_type type, const std::vector<std::size_t>& shape);

} // namespace vex::detail
