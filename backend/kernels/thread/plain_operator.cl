// The user's operator, as it is.
// Needs: acc_t, combine_values().
DEVICE acc_t combine(acc_t left, acc_t right) {
    return combine_values(left, right);
}
