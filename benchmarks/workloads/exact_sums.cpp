// The reference adds 128-bit integers, whose range is enough for normal deviates.
#include "workloads/exact_sums.hpp"

#include "harness/parallel.hpp"

#include <cmath>
#include <limits>
#include <mutex>

namespace bench {

namespace {

/// A sum in units of 2^-100.
class fixed_point_sum {
public:
    void add(double item) {
        const double high = std::trunc(item * 0x1p50);
        const double low = (item * 0x1p50 - high) * 0x1p50;
        is_exact_ = is_exact_ && low == std::trunc(low);
        units_ += wide_integer{static_cast<std::int64_t>(high)} * (std::int64_t{1} << 50) +
                  static_cast<std::int64_t>(low);
    }

    void add(const fixed_point_sum& other) {
        is_exact_ = is_exact_ && other.is_exact_;
        units_ += other.units_;
    }

    /// A NaN, which no result equals, if an item had bits below the unit.
    template <class T>
    T nearest() const {
        return is_exact_ ? static_cast<T>(units_) * T{0x1p-100} : std::numeric_limits<T>::quiet_NaN();
    }

private:
    __extension__ using wide_integer = __int128;

    wide_integer units_ = 0;
    bool is_exact_ = true;
};

template <class T>
T nearest_sum(const host_array<T>& items) {
    fixed_point_sum total;
    std::mutex adding;
    for_ranges(items.size(), [&](std::size_t begin, std::size_t end) {
        fixed_point_sum part;
        for (std::size_t i = begin; i < end; ++i)
            part.add(items[i]);
        const std::scoped_lock lock(adding);
        total.add(part);
    });
    return total.nearest<T>();
}

} // namespace

template <class T>
bool exact_sum<T>::is_right(const host_array<T>& total) const {
    return total[0] == nearest_sum(x.host());
}

// It allows each item an error of a unit in the last place of 1, and those of random signs mostly cancel.
template <class T>
bool exact_sum<T>::is_nearly_right(const host_array<T>& total) const {
    const double tolerance = 8 * std::sqrt(static_cast<double>(x.size())) * std::numeric_limits<T>::epsilon();
    return std::abs(total[0] - nearest_sum(x.host())) <= tolerance;
}

template struct exact_sum<float>;
template struct exact_sum<double>;

bool exact_reduce_by_key::is_right(const host_array<std::uint32_t>& run_keys, const host_array<float>& totals,
                                   const host_array<std::uint32_t>& count) const {
    if (count[0] != runs() || run_keys.size() != runs() || totals.size() != runs()) return false;

    const std::uint32_t* ks = keys.host().data();
    const float* vs = values.host().data();
    return all_indices(keys.size(), [&, size = keys.size()](std::size_t first) {
        const std::uint32_t run = ks[first];
        if (first > 0 && ks[first - 1] == run) return true;
        fixed_point_sum total;
        for (std::size_t i = first; i < size && ks[i] == run; ++i)
            total.add(vs[i]);
        return run_keys[run] == run && totals[run] == total.nearest<float>();
    });
}

} // namespace bench
