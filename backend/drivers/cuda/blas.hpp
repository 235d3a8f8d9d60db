// Products of matrices by cuBLAS. It is loaded by the first of them, since that takes a large part of a
// second.
#pragma once

#include "drivers/cuda/objects.hpp"

#include <mutex>

namespace vex::detail::cuda {

/// What cuBLAS keeps for one stream.
class blas {
public:
    /// False if the build or this machine has no cuBLAS.
    bool prepare(const context_ref& context, CUstream stream);

    /// It allocates nothing, so a graph can capture it.
    void multiply(const driver::matrix_product& product);

private:
    class session;

    std::mutex mutex_;
    std::shared_ptr<session> session_;
};

} // namespace vex::detail::cuda
