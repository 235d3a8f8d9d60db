// The operator of a selection: its folds count the items kept.
// Needs: acc_t.
DEVICE acc_t combine(const operands* io, acc_t left, acc_t right) {
    return left + right;
}
