// The one implementation behind every sparse matrix class. It needs no C++ types, only descriptions of them.
#pragma once

#include <vexil/compiled/describe/device_traits.hpp>
#include <vexil/compiled/terms/term.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace vex::detail {

/// The length of an array that is given by a pointer alone.
inline constexpr std::size_t unknown_length = ~std::size_t{0};

/// The caller's integers, of any type.
struct index_array {
    index_array() = default;

    template <std::integral Index>
    index_array(const Index* first, std::size_t count = unknown_length)
        : data(first), length(count), item_bytes(sizeof(Index)), is_signed(std::is_signed_v<Index>) {}

    const void* data = nullptr;
    std::size_t length = 0;
    std::size_t item_bytes = 0;
    bool is_signed = false;
};

/// A matrix on the host, in compressed rows.
struct compressed_rows {
    const char* name; ///< of the class, for messages
    std::size_t rows;
    std::size_t columns;
    index_array offsets;
    index_array column_indices;
    const void* values;
    std::size_t value_count = unknown_length;

    /// If given, the arrays describe `pattern_count` patterns, whose columns count from the diagonal, and
    /// this names each row's.
    std::optional<index_array> row_patterns{};
    std::size_t pattern_count = 0;
};

/// A long row is shared among threads only if their sums can be added.
enum class long_rows { split, whole };

/// How a row is folded.
struct row_arithmetic {
    expr zero;        ///< of no parameters; a scalar in it has all bits 0
    expr add_product; ///< of three: the sum, the vector's item and the entry
    expr add;         ///< of two sums; null if they cannot be added
};

/// A call of a function with this body, on the parameters 0, 1...
expr call_on_parameters(std::string body, const type_ref& result,
                        std::vector<function_info::parameter> parameters);

struct sparse_matrix;

struct sparse_handle {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::size_t entries = 0;
    std::size_t devices = 0;
    dialect language = dialect::opencl;
    std::shared_ptr<const sparse_matrix> matrix{}; ///< null for a default-constructed one
};

/// Checks the arrays, chooses a format, and uploads it. The arrays are not needed afterwards.
sparse_handle make_sparse_matrix(const queue_list& queues, const compressed_rows& source,
                                 const type_ref& entry, long_rows splitting);

void require_one_device(const char* name, std::size_t devices);

/// Adds the product as a vector, whose items are computed before the kernel that reads them, or within it.
void add_sparse_product(const collector& into, const sparse_handle& handle, term items,
                        const row_arithmetic& arithmetic);

} // namespace vex::detail
