// Adds up short runs of `count` values, each from left to right. One task per run.
// Needs: number_t, value_t, load_value(), add().
#include "thread/tasks.cl"

KERNEL void sum_runs(index_t runs, index_t count, GLOBAL const number_t* starts, GLOBAL value_t* sums,
                     OPERANDS) {
    const operands io = BIND_OPERANDS;
    FOR_EACH_TASK (run, runs) {
        const index_t end = run + 1 < runs ? starts[run + 1] : count;
        value_t sum = load_value(&io, starts[run]);
#pragma clang loop vectorize(disable) // Intel's OpenCL compiler would add reals in lanes, out of order
        for (index_t k = starts[run] + 1; k < end; ++k)
            sum = add(&io, sum, load_value(&io, k));
        sums[run] = sum;
    }
}
