// Calls that reach the text of every random number generator and Reductor kind.
#pragma once

#include "support/devices.hpp"

#include <vexil/element_index.hpp>
#include <vexil/multivector.hpp>
#include <vexil/random.hpp>
#include <vexil/reductor.hpp>

namespace test {

inline void use_multi(const queue_list& queues) {
    const auto index = vex::element_index();
    vex::multivector<double, 2> reals(queues, 1 << 20);
    reals = std::tie(vex::Random<double>()(index, 1),
                     vex::RandomNormal<float, vex::random::threefry>()(index, 2));
    vex::Reductor<double, vex::CombineReductors<vex::MIN, vex::MAX, vex::SUM_Kahan>>{queues}(reals);
    vex::Reductor<cl_float8, vex::MAX>{queues}(vex::Random<cl_float8>()(vex::element_index(0, 100), 3));
}

} // namespace test
