// Calls that reach all the device code of arrays.
#pragma once

#include "support/devices.hpp"

#include <vexil/multi_array.hpp>

#include <vector>

namespace test {

/// A stencil, the transpose, a fold of rows, one with its broadcast, a fold of columns, and a correlation.
inline std::vector<vex::multi_array<int, 2>> use_arrays(const vex::multi_array<int, 2>& a) {
    std::vector<vex::multi_array<int, 2>> results;
    results.emplace_back(vex::shifted(a, {1, 0}, vex::boundary::wrap) +
                         vex::shifted(a, {0, -1}, vex::boundary::fill(1)));
    results.emplace_back(vex::transpose(a));
    results.emplace_back(vex::reduce<vex::ARGMAX>(a, 1, vex::keep_axes));
    results.emplace_back(a - vex::reduce<vex::SUM>(a, 1, vex::keep_axes));
    results.emplace_back(vex::reduce<vex::SUM>(a, 0, vex::keep_axes));
    results.emplace_back(vex::correlate(a, {{1, 2}, {3, 4}}, vex::boundary::mirror));
    return results;
}

} // namespace test
