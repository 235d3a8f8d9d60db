// The user's operator, as it is.
// Needs: acc_t, combine_values().
DEVICE acc_t combine(const operands* io, acc_t left, acc_t right) {
    return combine_values(io, left, right);
}
