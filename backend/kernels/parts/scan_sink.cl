// The sink of a scan: one result per item, from the folds before it and through it.
// Needs: acc_t, result_t, EXCLUSIVE.
DEVICE result_t result_of(const operands* io, acc_t item, acc_t before, acc_t through) {
    return EXCLUSIVE ? before : through;
}
