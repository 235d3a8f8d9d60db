// Eigen's side of loop_benchmark.cpp, which is compiled apart with the flags of the peers.
#pragma once

#include <functional>
#include <vector>

struct compressed_matrix {
    std::vector<int> offsets{0};
    std::vector<int> columns;
    std::vector<double> values;
};

/// Takes that many steps from x = 0, and returns the squared length of the residual.
using solver = std::function<double(int steps)>;

solver eigen_solver(const compressed_matrix& matrix, const std::vector<double>& b);
