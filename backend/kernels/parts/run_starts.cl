// Bit k of the result says that keys[k] differs from the key before it. Bit 0 is left clear.
// Needs: key_t, equal_keys(); PLAIN_KEYS, whether they are numbers that `==` compares.
#include "thread/eights.cl"

#define HAS_EIGHT_KEYS (PLAIN_KEYS && ON_HOST && PACK % 8 == 0)

#if HAS_EIGHT_KEYS
DEVICE uint starts_in_eights(const key_t* keys, uint live) {
    DEFINE_LOOSE_EIGHT(eight_keys_t, key_t);
    uint starts = 0;
    eight_keys_t earlier = EIGHT_TIMES(eight_keys_t, keys[0]);
    UNROLLED_FOR (uint first = 0; first < PACK; first += 8) {
        const eight_keys_t these = *(const eight_keys_t*)(keys + first);
        const eight_keys_t before = __builtin_shufflevector(earlier, these, 7, 8, 9, 10, 11, 12, 13, 14);
        starts |= BITS_OF_LANES(these != before) << first;
        earlier = these;
    }
    return starts & ~1u & ~0u >> (32 - live);
}
#endif

DEVICE uint later_starts(const operands* io, const key_t* keys, uint live) {
#if HAS_EIGHT_KEYS
    if (SUITS_EIGHTS(key_t)) return starts_in_eights(keys, live);
#endif
    uint starts = 0;
    UNROLLED_FOR (uint k = 1; k < PACK; ++k)
        if (k < live) starts |= (uint)!equal_keys(io, keys[k - 1], keys[k]) << k;
    return starts;
}
