// matmul beside OpenBLAS, with its own threads.
#include "matmul/products.hpp"

#include <cblas.h>

#include <iostream>

namespace {

template <class T>
void multiply_by_openblas(product_arrays<T>& arrays, vex::vector<T>& output) {
    const auto [batches, m, k, n, is_gram] = arrays.size;
    const auto left = arrays.left.vec().map();
    const auto right = arrays.right.vec().map();
    const auto result = output.map();
    const auto gemm = std::get<sizeof(T) / 8>(std::make_tuple(cblas_sgemm, cblas_dgemm));
    const auto gemv = std::get<sizeof(T) / 8>(std::make_tuple(cblas_sgemv, cblas_dgemv));
    if (n == 1)
        return gemv(CblasRowMajor, CblasNoTrans, m, k, 1, left.get(), k, right.get(), 1, 0, result.get(), 1);
    for (std::ptrdiff_t batch = 0; batch < batches; ++batch)
        gemm(CblasRowMajor, is_gram ? CblasTrans : CblasNoTrans, CblasNoTrans, m, n, k, 1,
             left.get() + batch * m * k, is_gram ? m : k, right.get() + batch * k * n, n, 0,
             result.get() + batch * m * n, n);
}

} // namespace

int main() try {
    const vex::Context device(vex::backend::cpu(), vex::Filter::Count(1));
    const vex::Context none(std::vector<vex::backend::context>{}, {});
    std::printf("OpenBLAS's kernels for %s, on ", openblas_get_corename());
    race_products(device, none, 1024,
                  [](auto& arrays, auto& output) { multiply_by_openblas(arrays, output); });
} catch (const std::exception& failure) {
    std::cerr << "cpu_matmul_benchmark: " << failure.what() << '\n';
    return 1;
}
