// The digits of a key. Keys move as their bits, which never change; only the digits are taken from a number
// that rises with the built-in order.
// Needs: key_t, an unsigned integer; KEY_IS_SIGNED, or for a real the bits of KEY_INFINITY; DESCENDING.
#define RADIX 256
#define KEY_DIGITS sizeof(key_t)

#define ALL_BITS ((key_t) ~(key_t)0)
#define SIGN_BIT ((key_t)((key_t)1 << (8 * KEY_DIGITS - 1)))
#define INFINITY_BITS ((key_t)KEY_INFINITY)
#define KEY_IS_REAL (KEY_INFINITY != 0)

// Minus infinity gives 0, both zeros give the same, and every NaN gives ALL_BITS.
DEVICE key_t ascending_bits(key_t key) {
    if (!KEY_IS_REAL) return KEY_IS_SIGNED ? key ^ SIGN_BIT : key;
    const key_t magnitude = key & ~SIGN_BIT;
    const key_t negative = 0 - (key >> (8 * KEY_DIGITS - 1)); // a mask, where a CPU would mispredict a branch
    return magnitude > INFINITY_BITS ? ALL_BITS : INFINITY_BITS + ((magnitude ^ negative) - negative);
}

DEVICE key_t ordered_bits(key_t key) {
    return DESCENDING ? ~ascending_bits(key) : ascending_bits(key);
}

DEVICE uint digit_of(key_t key, uint shift) {
    return (uint)(ordered_bits(key) >> shift) % RADIX;
}

// All its digits are the highest, so it can pad a tile.
DEVICE key_t last_key(void) {
    if (KEY_IS_REAL) return DESCENDING ? SIGN_BIT | INFINITY_BITS : ALL_BITS;
    return ordered_bits(ALL_BITS);
}
