// Reaches every kernel file of exact sums, on a device whose reads give zeros.
#pragma once

#include "support/devices.hpp"

#include <vexil/reduce_by_key.hpp>
#include <vexil/reductor.hpp>

namespace test {

inline void use_exact(const queue_list& queues) {
    vex::vector<int> keys(queues, 1 << 24);
    vex::vector<double> values(queues, keys.size());
    vex::Reductor<double, vex::SUM_Exact>{queues}(values);
    vex::reduce_by_key(keys, values, keys, values, vex::equal_to<int>(), vex::exact_plus<double>());
}

} // namespace test
