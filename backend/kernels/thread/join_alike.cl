// Joins folds where timing decides which block does it, or at which point of its work.
//
// A compiler may fuse the multiplications and additions of each inlined copy of an operator differently, and
// it makes further copies as it unrolls loops and splits branches. All calls here reach one copy, so equal
// operands give equal bits.
#include "thread/carry.cl"

NEVER_INLINED acc_t combine_alike(const operands* io, acc_t left, acc_t right) {
    return combine(io, left, right);
}

DEVICE carry_t join_alike(const operands* io, carry_t left, carry_t right) {
    if (!right.exists) return left;
    if (left.exists) right.value = combine_alike(io, left.value, right.value);
    return right;
}
