// matmul beside cuBLAS, in its default arithmetic, which has no TF32.
#include "matmul/products.hpp"

#include <vexil/cuda.hpp>

#include <cublas_v2.h>

#include <iostream>

namespace {

template <class T>
void multiply_by_cublas(cublasHandle_t handle, product_arrays<T>& arrays, vex::vector<T>& output) {
    const auto [batches, m, k, n, is_gram] = arrays.size;
    const auto address = [](vex::vector<T>& items) { return items().raw_ptr(); };
    const auto gemm =
        std::get<sizeof(T) / 8>(std::make_tuple(cublasSgemmStridedBatched, cublasDgemmStridedBatched));
    const T one = 1;
    const T zero = 0;
    const cublasStatus_t status =
        gemm(handle, CUBLAS_OP_N, is_gram ? CUBLAS_OP_T : CUBLAS_OP_N, n, m, k, &one,
             address(arrays.right.vec()), n, 1LL * k * n, address(arrays.left.vec()), is_gram ? m : k,
             1LL * m * k, &zero, address(output), n, 1LL * m * n, batches);
    vex::precondition(status == CUBLAS_STATUS_SUCCESS, "cuBLAS failed");
}

} // namespace

int main() try {
    const vex::Context other(vex::backend::opencl(), vex::Filter::GPU && vex::Filter::Count(1));
    const vex::Context device(vex::backend::cuda(), vex::Filter::Count(1));
    if (device.empty()) return 77; // which scripts/benchmark takes for a skip
    device.context(0).set_current();
    cublasHandle_t handle = nullptr;
    vex::precondition(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS &&
                          cublasSetStream(handle, device.queue(0).raw<vex::backend::api::cuda>()) ==
                              CUBLAS_STATUS_SUCCESS,
                      "cuBLAS did not start");
    race_products(device, other, 4096,
                  [&](auto& arrays, auto& output) { multiply_by_cublas(handle, arrays, output); });
    cublasDestroy(handle);
} catch (const std::exception& failure) {
    std::cerr << "gpu_matmul_benchmark: " << failure.what() << '\n';
    return 1;
}
