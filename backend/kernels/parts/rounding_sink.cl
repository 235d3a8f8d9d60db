// Goes before run_total_sink.cl, whose totals are then stored as the results that they stand for.
// Needs: result_of_total(), store_result().
DEVICE void store_late_output(const operands* io, index_t run, value_t total) {
    store_result(io, run, result_of_total(io, 0, total));
}
