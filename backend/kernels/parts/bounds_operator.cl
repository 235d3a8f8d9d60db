// The operator that finds the least and the greatest of some integers.
// Needs: acc_t, a tuple of those two.
DEVICE acc_t combine(const operands* io, acc_t left, acc_t right) {
    left.m0 = right.m0 < left.m0 ? right.m0 : left.m0;
    left.m1 = right.m1 > left.m1 ? right.m1 : left.m1;
    return left;
}
