// The running fold through each item of a pack.
#include "thread/fold.cl"

#if IS_SUM && ON_HOST && PACK % 8 == 0

// A CPU adds eight numbers at once, in three steps whose only tie to the carry is the last addition.
typedef acc_t eight_t __attribute__((ext_vector_type(8)));

DEVICE void scan_items(const pack_t* pack, uint live, carry_t carry, acc_t* through) {
    const acc_t zero = (acc_t)-0.0f; // adding it keeps the sign of a zero
    acc_t before = carry.exists ? carry.value : zero;
    UNROLL for (uint first = 0; first < PACK; first += 8) {
        eight_t sums;
        UNROLL for (uint k = 0; k < 8; ++k) sums[k] = item_of(pack, first + k);
        sums += (eight_t)(zero, sums.s0, zero, sums.s2, zero, sums.s4, zero, sums.s6);
        sums += (eight_t)(zero, zero, sums.s11, zero, zero, sums.s55);
        sums += (eight_t)(zero, zero, zero, zero, sums.s3333);
        sums += before;
        UNROLL for (uint k = 0; k < 8; ++k) through[first + k] = sums[k];
        before = sums.s7;
    }
}

#else

DEVICE void scan_items(const pack_t* pack, uint live, carry_t carry, acc_t* through) {
    FOR_EACH_IN_PACK(k) {
        if (k < live) carry = extend(carry, item_of(pack, k));
        through[k] = carry.value;
    }
}

#endif
