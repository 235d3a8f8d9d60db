#include "libraries/cuda_array.cuh"
#include "libraries/libraries.hpp"

#include <cusparse.h>

#include <algorithm>
#include <concepts>
#include <memory>
#include <optional>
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

template <class T>
constexpr cudaDataType data_type = std::same_as<T, float> ? CUDA_R_32F : CUDA_R_64F;

template <class T>
contender product(const sparse_product<T>& work, cusparseSpMVAlg_t algorithm, const auto& matrix) {
    const std::size_t rows = work.shape.rows();
    const cuda_array<T> y(rows);
    const auto session = owned(cusparseCreate, cusparseDestroy);
    check_status(cusparseSetStream(session.get(), stream()));
    const auto from =
        owned(cusparseCreateConstDnVec, cusparseDestroyDnVec, rows, on_device(work.x), data_type<T>);
    const auto to = owned(cusparseCreateDnVec, cusparseDestroyDnVec, rows, y.data(), data_type<T>);

    // The three calls differ only in their last argument.
    const auto step = [=](auto function, auto* last) {
        const T one = 1;
        const T zero = 0;
        check_status(function(session.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), from.get(),
                              &zero, to.get(), data_type<T>, algorithm, last));
    };
    std::size_t bytes = 0;
    step(cusparseSpMV_bufferSize, &bytes);
    const cuda_array<char> scratch(bytes + 1);
    if (algorithm != CUSPARSE_SPMV_SELL_ALG1) step(cusparseSpMV_preprocess, scratch.data());

    const auto call = [=] {
        step(cusparseSpMV, scratch.data());
        complete(cudaSuccess);
    };
    return make_contender(work, call, y);
}

struct csr_entries {
    cusparseSpMVAlg_t algorithm;

    template <class T>
    contender operator()(const sparse_product<T>& work) const {
        const std::size_t rows = work.shape.rows();
        return product(work, algorithm,
                       owned(cusparseCreateConstCsr, cusparseDestroySpMat, rows, rows, work.shape.entries(),
                             on_device(work.shape.offsets), on_device(work.shape.columns),
                             on_device(work.values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                             CUSPARSE_INDEX_BASE_ZERO, data_type<T>));
    }
};

// Sliced ELL cuts the rows into slices, pads each row to the longest of its slice, and stores a slice column
// by column. The last slice is filled up with empty rows. Padding has the column -1 and the value 0.
constexpr std::size_t slice_rows = 32;

/// Where each slice begins, and where the last ends. None if padding would outnumber the entries, as in a
/// graph with hubs: the format is then of no use, and may not fit the device.
std::optional<host_array<int>> slice_offsets(const matrix_shape& shape) {
    const host_array<int>& rows = shape.offsets.host();
    host_array<int> offsets((shape.rows() + slice_rows - 1) / slice_rows + 1);
    std::size_t places = offsets[0] = 0;
    for (std::size_t first = 0; first < shape.rows(); first += slice_rows) {
        int longest = 0;
        for (std::size_t row = first; row < std::min(first + slice_rows, shape.rows()); ++row)
            longest = std::max(longest, rows[row + 1] - rows[row]);
        places += slice_rows * longest;
        if (places > 2 * shape.entries()) return std::nullopt;
        offsets[first / slice_rows + 1] = static_cast<int>(places);
    }
    return offsets;
}

/// One item for each entry, moved from the order of CSR to that of the slices.
template <class T>
host_array<T> sliced(const matrix_shape& shape, const host_array<int>& offsets, const host_array<T>& items,
                     T padding) {
    const host_array<int>& rows = shape.offsets.host();
    const host_array<T> places(offsets[offsets.size() - 1]);
    std::ranges::fill(places, padding);
    for (std::size_t row = 0; row < shape.rows(); ++row)
        for (int k = rows[row]; k < rows[row + 1]; ++k)
            places[offsets[row / slice_rows] + (k - rows[row]) * slice_rows + row % slice_rows] = items[k];
    return places;
}

struct sliced_entries {
    template <class T>
    std::optional<contender> operator()(const sparse_product<T>& work) const {
        const matrix_shape& shape = work.shape;
        const std::optional<host_array<int>> slices = slice_offsets(shape);
        if (!slices) return std::nullopt;

        const cuda_array<int> offsets(*slices, 0);
        const cuda_array<int> columns(sliced(shape, *slices, shape.columns.host(), -1), 0);
        const cuda_array<T> values(sliced(shape, *slices, work.values.host(), T{0}), 0);
        // The matrix only points to its arrays, so its deleter keeps them alive.
        const auto destroy = [offsets, columns, values](auto* matrix) { cusparseDestroySpMat(matrix); };
        const auto matrix =
            owned(cusparseCreateConstSlicedEll, destroy, shape.rows(), shape.rows(), shape.entries(),
                  values.bytes() / sizeof(T), slice_rows, offsets.data(), columns.data(), values.data(),
                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
        return product(work, CUSPARSE_SPMV_SELL_ALG1, matrix);
    }
};

} // namespace

library cusparse_library() {
    return make_library("cuSPARSE ALG1", "CSR with 32-bit indices; buffer and preprocessing done beforehand",
                        csr_entries{CUSPARSE_SPMV_CSR_ALG1});
}

library repeatable_cusparse_library() {
    return make_library("cuSPARSE ALG2", "the same, with the algorithm whose results repeat",
                        csr_entries{CUSPARSE_SPMV_CSR_ALG2});
}

library sliced_cusparse_library() {
    return make_library("cuSPARSE SELL",
                        "sliced ELL, in slices of 32 rows, unless padding would outnumber the entries",
                        sliced_entries{});
}

} // namespace bench
