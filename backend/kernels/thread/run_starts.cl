// Bit k of the result says that keys[k] differs from the key before it. Bit 0 is left clear.
// Needs: key_t, equal_keys(); PLAIN_KEYS, whether they are numbers that `==` compares.
#if PLAIN_KEYS && ON_HOST && PACK % 8 == 0

typedef key_t eight_keys_t __attribute__((ext_vector_type(8)));

DEVICE uint later_starts(const key_t* keys, uint live) {
    int8 bits = 0;
    eight_keys_t earlier = keys[0];
    UNROLLED_FOR (uint first = 0; first < PACK; first += 8) {
        eight_keys_t these;
        UNROLLED_FOR (uint k = 0; k < 8; ++k)
            these[k] = keys[first + k];
        const eight_keys_t before = __builtin_shufflevector(earlier, these, 7, 8, 9, 10, 11, 12, 13, 14);
        bits |= convert_int8(these != before) & (int8)(1, 2, 4, 8, 16, 32, 64, 128) << first;
        earlier = these;
    }
    const int4 fours = bits.lo | bits.hi;
    const int2 twos = fours.lo | fours.hi;
    return (twos.x | twos.y) & (~0u >> (32 - live));
}

#else

DEVICE uint later_starts(const key_t* keys, uint live) {
    uint starts = 0;
    UNROLLED_FOR (uint k = 1; k < PACK; ++k)
        if (k < live) starts |= (uint)!equal_keys(keys[k - 1], keys[k]) << k;
    return starts;
}

#endif
