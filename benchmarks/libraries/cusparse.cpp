#include "libraries/cuda_array.cuh"
#include "libraries/libraries.hpp"

#include <cusparse.h>

#include <concepts>
#include <memory>
#include <stdexcept>
#include <type_traits>

namespace bench {

namespace {

void check_status(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

/// Calls `create(&handle, arguments...)`, and returns an owner of the handle.
template <class Handle, class... Parameters>
auto owned(cusparseStatus_t (*create)(Handle*, Parameters...), auto destroy, auto... arguments) {
    Handle handle = nullptr;
    check_status(create(&handle, arguments...));
    return std::shared_ptr<std::remove_pointer_t<Handle>>(handle, destroy);
}

struct entries {
    cusparseSpMVAlg_t algorithm;

    template <class T>
    contender operator()(const sparse_product<T>& work) const {
        constexpr cudaDataType type = std::same_as<T, float> ? CUDA_R_32F : CUDA_R_64F;
        const std::size_t rows = work.shape.rows();
        const cuda_array<T> y(rows);

        const auto session = owned(cusparseCreate, cusparseDestroy);
        check_status(cusparseSetStream(session.get(), stream()));
        const auto matrix =
            owned(cusparseCreateConstCsr, cusparseDestroySpMat, rows, rows, work.shape.entries(),
                  on_device(work.shape.offsets), on_device(work.shape.columns), on_device(work.values),
                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type);
        const auto from =
            owned(cusparseCreateConstDnVec, cusparseDestroyDnVec, rows, on_device(work.x), type);
        const auto to = owned(cusparseCreateDnVec, cusparseDestroyDnVec, rows, y.data(), type);

        // The three calls differ only in their last argument.
        const auto step = [=, algorithm = algorithm](auto function, auto* last) {
            const T one = 1;
            const T zero = 0;
            check_status(function(session.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(),
                                  from.get(), &zero, to.get(), type, algorithm, last));
        };
        std::size_t bytes = 0;
        step(cusparseSpMV_bufferSize, &bytes);
        const cuda_array<char> scratch(bytes + 1);
        step(cusparseSpMV_preprocess, scratch.data());

        const auto call = [=] {
            step(cusparseSpMV, scratch.data());
            complete(cudaSuccess);
        };
        return make_contender(work, call, y);
    }
};

} // namespace

library cusparse_library() {
    return make_library("cuSPARSE ALG1", "CSR with 32-bit indices; buffer and preprocessing done beforehand",
                        entries{CUSPARSE_SPMV_CSR_ALG1});
}

library repeatable_cusparse_library() {
    return make_library("cuSPARSE ALG2", "the same, with the algorithm whose results repeat",
                        entries{CUSPARSE_SPMV_CSR_ALG2});
}

} // namespace bench
