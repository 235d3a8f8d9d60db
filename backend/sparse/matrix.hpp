// A sparse matrix: the rows of each device, the copies of items that they read, and the way by which values
// reach them. That way is found once, so that replacing the values only queues work.
#pragma once

#include "algorithms/each/halo.hpp"
#include "sparse/given_arrays.hpp"
#include "sparse/partition_format.hpp"

#include <atomic>
#include <functional>
#include <vector>

namespace vex::detail {

/// Leads from values in the caller's order to those of each partition's rows.
struct value_route {
    using step = std::function<vector_storage(const vector_storage&)>;

    std::size_t needed;   ///< values of the caller's
    std::size_t supplied; ///< with the pattern; those after the needed ones are ignored
    array_shares shares;  ///< where they go first
    std::vector<step> steps{};

    /// Takes the values through the steps from that one on.
    vector_storage follow(vector_storage values, std::size_t first_step = 0) const;
};

struct sparse_matrix {
    matrix_setting setting;
    type_ref number; ///< as in a workbench
    layout rows;     ///< as the product is partitioned
    layout columns;  ///< as the vector is
    layout entries{};
    value_route route{};
    std::vector<partition_format> parts{}; ///< those of other ranks are empty
    bool has_split_rows = false;
    halo copies{};

    /// How often it has been assigned over or moved away. A recording watches that.
    std::shared_ptr<std::atomic<std::size_t>> assignments = std::make_shared<std::atomic<std::size_t>>();

    /// It has no entries yet. No partition will count further than `most_entries`.
    static sparse_matrix begin(const queue_list& queues, const matrix_setting& setting,
                               std::size_t most_entries);

    workbench bench(std::size_t part) const { return {rows.queues[part], number}; }
};

/// One partition's compressed rows, with global columns. The buffers hold the workbench's numbers.
struct partition_rows {
    buffer offsets{};
    buffer columns{};
    buffer patterns{}; ///< if there are any, each row's
};

/// Chooses and builds the formats of a matrix that has its `entries` and its route. Returns false, on every
/// rank, if some offset or column is wrong. Blocks.
[[nodiscard]] bool build_formats(sparse_matrix& matrix, std::vector<partition_rows> rows);

/// Gives the matrix its first values, which have followed its route.
sparse_handle finish_matrix(sparse_matrix matrix, const vector_storage& values);

/// The code of a kernel file that reads a partition's first level through kernels/thread/stored_entries.cl.
bound_recipe stored_program(const sparse_matrix& matrix, std::size_t part, std::string_view file);
argument_list stored_arguments(const sparse_matrix& matrix, std::size_t part);

/// The code of kernels/device/move_entries.cl.
bound_recipe entry_mover(const sparse_matrix& matrix, std::size_t part);

/// Throws for a matrix that was default-constructed, or moved from. A recording is tied to the matrix from
/// now on.
const sparse_matrix& matrix_of(const char* operation, const sparse_handle& handle);

} // namespace vex::detail
