// Calls that reach every form of the kernels for sparse products.
#pragma once

#include "support/devices.hpp"
#include "support/matrices.hpp"

namespace test {

inline void use_sparse(const queue_list& queues) {
    const queue_list one{queues.front()};
    const vex::vector<double> x(queues, 1000);
    vex::vector<double> y = skewed_matrix(1000, 1000).on(queues) * x;

    vex::vector<float> reals(one, 1000);
    reals -= banded_matrix(1000).on<vex::sparse::matrix<float>>(one) * reals;
}

} // namespace test
