// Scans are checked by induction on the item before, which needs no reference array and runs in parallel.
#include "workloads/streams.hpp"

#include "harness/parallel.hpp"

#include <algorithm>
#include <numeric>

namespace bench {

namespace {

bool starts_run(const auto* keys, std::size_t i) {
    return i == 0 || keys[i] != keys[i - 1];
}

} // namespace

bool copy::is_right(const host_array<float>& y) const {
    const float* xs = x.host().data();
    return y.size() == x.size() && all_indices(y.size(), [&](std::size_t i) { return y[i] == xs[i]; });
}

bool saxpy::is_right(const host_array<float>& y) const {
    const float* xs = x.host().data();
    const float* zs = z.host().data();
    return y.size() == x.size() &&
           all_indices(y.size(), [&](std::size_t i) { return y[i] == xs[i] + 2 * zs[i]; });
}

bool sum::is_right(const host_array<float>& total) const {
    return total[0] == std::reduce(x.host().begin(), x.host().end());
}

bool min_element::is_right(const host_array<std::uint32_t>& index) const {
    return index[0] == std::ranges::min_element(x.host()) - x.host().begin();
}

template <class T>
bool scan<T>::is_right(const host_array<T>& y) const {
    const T* xs = x.host().data();
    return y.size() == x.size() && all_indices(y.size(), [&](std::size_t i) {
               return y[i] == (i == 0 ? xs[i] : operation()(y[i - 1], xs[i]));
           });
}

template struct scan<std::uint8_t>;
template struct scan<std::uint16_t>;
template struct scan<std::uint32_t>;
template struct scan<float>;
template struct scan<std::uint64_t>;
template struct scan<double>;
template struct scan<affine>;
template struct scan<matrix2>;

template <class Key, class T>
bool scan_by_key<Key, T>::is_right(const host_array<T>& y) const {
    const Key* ks = keys.host().data();
    const T* vs = values.host().data();
    return y.size() == keys.size() && all_indices(y.size(), [&](std::size_t i) {
               return y[i] == (starts_run(ks, i) ? vs[i] : y[i - 1] + vs[i]);
           });
}

template struct scan_by_key<std::uint32_t, float>;
template struct scan_by_key<std::int64_t, double>;

template <class Key, class T>
bool reduce_by_key<Key, T>::is_right(const host_array<Key>& run_keys, const host_array<T>& totals,
                                     const host_array<std::uint32_t>& count) const {
    if (count[0] != runs() || run_keys.size() != runs() || totals.size() != runs()) return false;

    const Key* ks = keys.host().data();
    const T* vs = values.host().data();
    return all_indices(keys.size(), [&, size = keys.size()](std::size_t first) {
        if (!starts_run(ks, first)) return true;
        const Key run = ks[first];
        T total = 0;
        for (std::size_t i = first; i < size && ks[i] == run; ++i)
            total += vs[i];
        return run_keys[run] == run && totals[run] == total;
    });
}

template struct reduce_by_key<std::uint32_t, float>;
template struct reduce_by_key<std::int64_t, double>;

bool pipeline::is_right(const host_array<std::uint32_t>& run_keys, const host_array<float>& totals,
                        const host_array<std::uint32_t>& count) const {
    const std::uint32_t* ks = keys.host().data();
    const float* vs = values.host().data();
    std::size_t runs = 0;
    for (std::size_t i = 0; i < keys.size();) {
        const std::uint32_t key = ks[i];
        float total = 0;
        for (; i < keys.size() && ks[i] == key; ++i)
            total += std::max(vs[i], 0.0F) * vs[i];
        if (total == 0) continue;
        if (runs == totals.size() || run_keys[runs] != key || totals[runs] != total) return false;
        ++runs;
    }
    return count[0] == runs;
}

} // namespace bench
