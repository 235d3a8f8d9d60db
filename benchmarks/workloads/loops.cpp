#include "workloads/loops.hpp"

#include "harness/parallel.hpp"

#include <cmath>
#include <numeric>

namespace bench {

bool axpy::is_right(const host_array<double>& y) const {
    const double* xs = x.host().data();
    const double* zs = z.host().data();
    return y.size() == x.size() &&
           all_indices(y.size(), [&](std::size_t i) { return y[i] == xs[i] + 2 * zs[i]; });
}

// The items are small integers, so every order gives the exact sum.
bool dot_product::is_right(const host_array<double>& total) const {
    return total[0] == std::inner_product(x.host().begin(), x.host().end(), z.host().begin(), 0.0);
}

bool damped_wave::is_right(const host_array<double>& y) const {
    const double* xs = x.host().data();
    const double* zs = z.host().data();
    return y.size() == x.size() && all_indices(y.size(), [&](std::size_t i) {
               const double wanted = std::sin(xs[i]) * std::exp(-zs[i]);
               return std::abs(y[i] - wanted) <= 2e-15 * std::abs(wanted);
           });
}

} // namespace bench
