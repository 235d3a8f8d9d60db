// The loops over doubles that solvers are made of.
#pragma once

#include "harness/host_array.hpp"
#include "harness/input.hpp"

#include <cstddef>

namespace bench {

struct two_vectors {
    const input<double>& x;
    const input<double>& z;

    std::size_t input_bytes() const { return x.bytes() + z.bytes(); }
};

/// `y = x + 2 * z`
struct axpy : two_vectors {
    bool is_right(const host_array<double>& y) const;
};

struct dot_product : two_vectors {
    bool is_right(const host_array<double>& total) const;
};

/// `y = sin(x) * exp(-z)`
struct damped_wave : two_vectors {
    bool is_right(const host_array<double>& y) const;
};

} // namespace bench
