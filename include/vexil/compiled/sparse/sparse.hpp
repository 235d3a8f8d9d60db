// The one implementation behind every sparse matrix class. It needs no C++ types, only descriptions of them.
#pragma once

#include <vexil/compiled/describe/device_traits.hpp>
#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vex::detail {

/// The length of an array that is given by a pointer alone.
inline constexpr std::size_t unknown_length = ~std::size_t{0};

/// One of the caller's arrays: items on the host, or an expression.
struct given_array {
    type_ref type{};
    const void* host = nullptr;
    std::size_t length = unknown_length;
    std::optional<term> device{};
    std::shared_ptr<const void> owner{}; ///< of items that were converted on the host
};

struct compressed_rows {
    given_array offsets;
    given_array column_indices;
    given_array values;

    /// If given, the arrays describe `pattern_count` patterns, whose columns count from the diagonal, and
    /// this names each row's. All are then on the host.
    std::optional<given_array> row_patterns{};
    std::size_t pattern_count = 0;
};

struct sparse_triplets {
    given_array rows;
    given_array columns;
    given_array values;
};

/// A long row is shared among threads only if their sums can be added.
enum class long_rows { split, whole };

struct matrix_setting {
    const char* name; ///< of the class, for messages
    std::size_t rows;
    std::size_t columns;
    type_ref entry;
    long_rows splitting;
};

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

// These check the arrays, and choose and build a format on the devices. The arrays are not needed afterwards.
sparse_handle make_sparse_matrix(const queue_list& queues, const matrix_setting& setting,
                                 const compressed_rows& source);
sparse_handle make_sparse_matrix(const queue_list& queues, const matrix_setting& setting,
                                 const sparse_triplets& source);

/// It shares the pattern, and has values of its own.
sparse_handle copy_of(sparse_handle handle);

/// Assign one matrix to another. Recordings that use the target then throw, as do those of a source that is
/// moved.
void copy_into(sparse_handle& target, const sparse_handle& source);
void move_into(sparse_handle& target, sparse_handle& source) noexcept;

/// The rows must not follow patterns.
sparse_handle transpose_of(const sparse_handle& handle);

void set_sparse_values(const sparse_handle& handle, const given_array& values);
void take_diagonal(const sparse_handle& handle, vector_storage& diagonal);

void require_one_device(const char* name, std::size_t devices);

/// Adds the product as a vector, whose items are computed before the kernel that reads them, or within it.
void add_sparse_product(const collector& into, const sparse_handle& handle, term items,
                        const row_arithmetic& arithmetic);

} // namespace vex::detail
