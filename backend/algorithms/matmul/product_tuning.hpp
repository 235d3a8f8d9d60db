// Chooses the kernel of a matrix product, and its shape.
#pragma once

#include "algorithms/matmul/multiply.hpp"

namespace vex::detail {

enum class product_method { dots, tiles, chunks };

struct product_plan {
    product_method method;
    launch_plan launch;
    std::size_t stretch; ///< of the inner axis; if there are several, their sums are added afterwards

    // The results of a block, for tiles and chunks.
    std::size_t patch_rows = 1;
    std::size_t patch_columns = 1;

    // For dots: the threads that compute a result together, and how many results they take.
    unsigned team = 1;
    std::size_t run = 1;

    bound_recipe constants{}; ///< those that the method's kernel file needs
};

/// Whether each result had better be a dot product of its own. `run_inward` says that both factors are
/// contiguous along the inner axis.
bool suits_dots(const product_size& size, bool run_inward);

product_plan plan_product(const backend::command_queue& queue, const product_size& size,
                          std::size_t item_bytes, bool run_inward);

/// For adding up the sums of `size.inner` stretches.
product_plan plan_totals(const backend::command_queue& queue, const product_size& size);

/// How much of the inner axis to give a BLAS at a time.
std::size_t blas_stretch(const backend::command_queue& queue, const product_size& size);

} // namespace vex::detail
