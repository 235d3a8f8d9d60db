// Calls that reach the kernel files of matrix products and scans of columns, of 16-bit reals, and of atomics
// on reals.
#pragma once

#include "support/devices.hpp"

#include <vexil/arrays/lines.hpp>
#include <vexil/arrays/matmul.hpp>
#include <vexil/element_index.hpp>
#include <vexil/eval.hpp>
#include <vexil/function.hpp>
#include <vexil/multi_array.hpp>
#include <vexil/views/permutation.hpp>

namespace test {

VEX_FUNCTION_S(void, tally_reals, (int, i)(float*, floats)(double*, doubles)(unsigned*, count), R"(
    atomic_add(floats, 0.5);
    atomic_sub(floats + 1, 1);
    atomic_min(&floats[2], -i);
    atomic_max(&floats[3], (float)i);
    atomic_add(doubles, 0.25f);
    atomic_sub(doubles + 1, 1);
    atomic_min(&doubles[2], -i);
    atomic_max(&doubles[3], (double)i);
    atomic_add(count, 1);)");

/// The factors' types differ, so that no library takes them. The inner axis is long enough to be cut.
inline void use_matmul(const queue_list& queues) {
    const vex::multi_array<vex::float16, 2> a(queues, vex::extents[40][1'024]);
    const vex::multi_array<vex::bfloat16, 2> b(queues, vex::extents[1'024][40]);
    vex::vector<float> floats = vex::matmul(a, b);
    const vex::vector<vex::float16> halves = vex::cast<vex::bfloat16>(floats * 0.1);

    const plan chunks{"chunks", {.forced_schedule = vex::detail::schedule::chunks}};
    vex::multi_array<int, 2> c(chunks.applied_to({duplicate_queue(queues.front())}), vex::extents[20][20]);
    c = vex::inclusive_scan(vex::matmul(c, c), 0);

    vex::vector<double> doubles(queues, 4);
    vex::vector<unsigned> count(queues, 1);
    vex::eval(tally_reals(vex::element_index(0, 8), vex::raw_pointer(floats), vex::raw_pointer(doubles),
                          vex::raw_pointer(count)));
}

} // namespace test
