// Calls that reach every kind of text that a lambda, or a fold over all pairs, is written as.
#pragma once

#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/vexil.hpp>

namespace test {

/// Gives 153, 556 and 9.
inline vex::vector<unsigned> use_lambdas(const queue_list& queues) {
    const vex::vector<affine> maps(queues, {{1, 2}, {3, 4}});
    const vex::vector<unsigned> x(queues, {0, 1, 2});
    const auto changed = [&](auto i) {
        vex::symbolic<affine> sum;
        for (unsigned round = 0; round < 50; ++round)
            sum.offset += maps[i].scale + maps[vex::unchecked(i)].offset * (i + 1U);
        return sum;
    };
    const auto guarded = vex::make_function([&](auto i) { return if_else(i < 2, changed(i).offset, 0U); });
    const auto outer = vex::make_temp<1>(x);
    return guarded(x) + 0 * outer + vex::reduce<vex::SUM>(vex::extents[3], outer * x + 1, 0);
}

} // namespace test
