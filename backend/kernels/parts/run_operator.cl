// The user's operator within runs. A fold is the number of runs that start in a range, and the value since
// the last such start. Combining folds is associative if combining values is.
// Needs: acc_t {runs, value}, combine_values().
DEVICE acc_t combine(const operands* io, acc_t left, acc_t right) {
    if (right.runs == 0) right.value = combine_values(io, left.value, right.value);
    right.runs += left.runs;
    return right;
}
