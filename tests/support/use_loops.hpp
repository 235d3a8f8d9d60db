// Calls that reach every form of the kernels for device scalars, fused folds and loops of replays.
#pragma once

#include "support/devices.hpp"
#include "support/matrices.hpp"

#include <vexil/compaction.hpp>
#include <vexil/device_scalar.hpp>
#include <vexil/recording.hpp>
#include <vexil/reduce.hpp>

#include <vector>

namespace test {

/// Doubles 300 ones until their sum passes 2000. Returns the rounds and that sum.
inline std::vector<double> use_loops(const queue_list& queues) {
    constexpr std::size_t size = 300;
    host_matrix diagonal{.cols = size};
    for (std::size_t row = 0; row < size; ++row) {
        diagonal.add(row);
        diagonal.end_row();
    }
    diagonal.val.assign(size, 4);
    const auto A = diagonal.on(queues);

    vex::vector<double> x(queues, size, 1.0);
    vex::vector<double> y(queues, size);
    vex::device_scalar<double> of_x(queues, size);
    vex::device_scalar<double> of_y(queues);
    const vex::recording step = vex::record(queues, [&] {
        vex::tie(y, of_y) = std::tie(A * x, vex::reduce<vex::SUM>(A * x));
        const vex::device_scalar<double> half = 2 * of_x / of_y;
        vex::tie(x, of_x) = std::tie(half * y, vex::reduce<vex::SUM>(half * y));
    });
    const std::size_t rounds = step.replay_while(of_x < 2000, 10);

    vex::vector<double> few(queues, 5);
    vex::device_scalar<std::size_t> count(queues);
    vex::copy_if_into(x, x < 0, few, count);
    return {static_cast<double>(rounds + count.get()), of_x.get()};
}

} // namespace test
