// Calls that reach all the device code that views, temporaries and stencils generate.
#pragma once

#include "support/devices.hpp"

#include <vexil/element_index.hpp>
#include <vexil/eval.hpp>
#include <vexil/vector.hpp>
#include <vexil/views/permutation.hpp>
#include <vexil/views/reduce_axes.hpp>
#include <vexil/views/stencil.hpp>
#include <vexil/views/tag.hpp>

namespace test {

inline void use_views(const queue_list& queues) {
    VEX_STENCIL_OPERATOR(rise, float, 3, 1, "return X[1] - X[-1];", queues);
    const vex::vector<float> spread(queues, 1 << 24);
    const vex::vector<float> smooth = spread * vex::stencil<float>(queues, {1, 2, 3, 2, 1}, 2) +
                                      rise(spread) +
                                      spread * vex::stencil<float>(queues, std::vector<float>(20), 2);

    VEX_FUNCTION(void, add_first, (double*, item)(vex::constant_ptr<double>, table), *item += table[0];);
    const vex::vector<double> matrix({queues.front()}, 1 << 12);
    const auto t = vex::make_temp<1>(matrix + 1);
    vex::vector<double> sums = vex::reduce<vex::SUM>(vex::extents[64][64], t * t, 1);
    vex::eval(add_first(&sums, vex::constant_pointer(matrix)));

    // Stores through indices: the search for repeats, and updates that go one after another.
    const vex::vector<int> places({queues.front()}, {1, 0, 1});
    vex::permutation(places)(sums) /= vex::raw_pointer(matrix)[places];
    vex::vector<double> fewer({queues.front()}, 2);
    vex::permutation(places)(fewer) /= places;
}

} // namespace test
