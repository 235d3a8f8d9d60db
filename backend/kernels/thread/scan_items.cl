// The running fold through each item of a pack. If all are live, it also returns the last.
#include "thread/fold.cl"

DEVICE acc_t scan_items(const operands* io, const pack_t* pack, uint live, carry_t carry, acc_t* through) {
#if VECTOR_SUMS
    return sum_items(io, pack, carry.exists, carry.value, through);
#else
    FOR_EACH_IN_PACK (k) {
        if (k < live) carry = extend(io, carry, item_of(pack, k));
        through[k] = carry.value;
    }
    return carry.value;
#endif
}
