#include "workloads/numerics.hpp"

#include "harness/parallel.hpp"

#include <algorithm>

namespace bench {

template <class T>
bool sparse_product<T>::is_right(const host_array<T>& y) const {
    const int* offsets = shape.offsets.host().data();
    const int* columns = shape.columns.host().data();
    const T* entries = values.host().data();
    const T* xs = x.host().data();
    if (y.size() != shape.rows()) return false;
    return all_indices(y.size(), [&](std::size_t row) {
        T total = 0;
        for (int k = offsets[row]; k < offsets[row + 1]; ++k)
            total += entries[k] * xs[columns[k]];
        return y[row] == total;
    });
}

template struct sparse_product<float>;
template struct sparse_product<double>;

bool stencil::is_right(const host_array<float>& y) const {
    const float* xs = x.host().data();
    if (y.size() != x.size()) return false;
    return all_indices(y.size(), [&](std::size_t i) {
        float total = 0;
        for (std::size_t k = 0; k < weights.size(); ++k)
            total += weights[k] * xs[std::min(std::max(i + k, center) - center, y.size() - 1)];
        return y[i] == total;
    });
}

} // namespace bench
