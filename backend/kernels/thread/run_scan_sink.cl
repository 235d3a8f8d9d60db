// The sink of a scan by key.
// Needs: acc_t, result_t; load_run_init() if EXCLUSIVE.
DEVICE result_t result_of(const operands* io, acc_t item, acc_t before, acc_t through) {
#if EXCLUSIVE
    result_t result = load_run_init(io, 0);
    if (item.runs == 0) result = combine_values(result, before.value);
    return result;
#else
    return through.value;
#endif
}
