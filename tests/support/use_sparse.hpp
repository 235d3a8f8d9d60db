// Calls that reach every form of the kernels for sparse matrices, on a mock machine.
#pragma once

#include "sparse/tasks.hpp"
#include "support/matrices.hpp"
#include "support/mock_driver.hpp"

namespace test {

inline void use_sparse(const queue_list& queues, mock_machine& machine) {
    using matrix = vex::sparse::matrix<float>;
    const queue_list one{queues.front()};
    vex::vector<float> reals(one, 1000);
    const auto even = banded_matrix(1000).on<matrix>(one);
    reals -= even * reals;
    even.diagonal();

    // The first read finds no fault, and the next few a long row.
    machine.reads_counts = true;
    machine.read_byte = [reads = 0]() mutable {
        ++reads;
        return reads == 1 || reads > 6 ? 0 : 200;
    };
    reals = skewed_matrix(1000, 1000).on<matrix>(one) * reals;
    machine.reads_counts = false;
    machine.read_byte = [] { return 0; };

    // Whether these run depends on what other kernels find.
    const vex::detail::workbench bench{one.front(), vex::detail::type_of<std::uint32_t>()};
    const vex::detail::type_ref& real = vex::detail::type_of<float>();
    bench.run(bench.program("device/find_twins.cl"), "elect_leaders", 1, 1, {});
    bench.run(bench.program("device/number_columns.cl"), "mark_copies", 1, 1, {});
    bench.run(bench.program("device/sum_runs.cl")
                  .alias("value_t", real)
                  .reader("value", real, vex::detail::lower_operand(reals))
                  .function("add", real, vex::detail::addition_of(real)),
              "sum_runs", 1, 1, {});
}

} // namespace test
