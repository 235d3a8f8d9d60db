// The sink of a scan by key.
// Needs: acc_t, result_t; EXCLUSIVE; HAS_RUN_INIT, which that implies, and if so load_run_init().
DEVICE result_t result_of(const operands* io, acc_t item, acc_t before, acc_t through) {
#if EXCLUSIVE
    result_t result = load_run_init(io, 0);
    if (item.runs == 0) result = combine_values(io, result, before.value);
    return result;
#elif HAS_RUN_INIT
    return combine_values(io, load_run_init(io, 0), through.value);
#else
    return through.value;
#endif
}
