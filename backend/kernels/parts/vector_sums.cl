// Running sums of a pack on a CPU, eight at a time where those fit a vector register.
// Needs: value_t; IS_SUM, whether the operator is that type's built-in addition.
#include "thread/eights.cl"

#define VECTOR_SUMS (IS_SUM && ON_HOST && PACK % 8 == 0)

#if VECTOR_SUMS
DEFINE_LOOSE_EIGHT(eight_t, value_t);
typedef __typeof__(EIGHT_TIMES(eight_t, 0) == EIGHT_TIMES(eight_t, 0)) eight_bits_t;

#define NOTHING ((value_t) - 0.0f) // adding it changes no number, not even the sign of a zero
#define NOTHINGS EIGHT_TIMES(eight_t, NOTHING)

// Picks lanes of `from`; lane 8 is NOTHING.
#define LANES(from, a, b, c, d, e, f, g, h) __builtin_shufflevector(from, NOTHINGS, a, b, c, d, e, f, g, h)

// Adds `earlier` in the lanes where no run starts between the two; `between` has the bits of those items.
DEVICE eight_t add_within_run(eight_t sums, eight_t earlier, eight_bits_t starts, eight_bits_t between) {
    return sums + ((starts & between) == 0 ? earlier : NOTHINGS);
}

DEVICE value_t sum_one_by_one(const value_t* values, uint starts, value_t carry, value_t* through) {
    UNROLLED_FOR (uint k = 0; k < PACK; ++k)
        through[k] = carry = (starts >> k & 1 ? NOTHING : carry) + values[k];
    return carry;
}

DEVICE value_t sum_in_eights(const value_t* values, uint starts, value_t carry, value_t* through) {
    eight_t before = EIGHT_TIMES(eight_t, carry);
    UNROLLED_FOR (uint first = 0; first < PACK; first += 8) {
        const eight_bits_t bits = EIGHT_TIMES(eight_bits_t, (char)(starts >> first));
        eight_t sums = *(const eight_t*)(values + first);

        // Pairs, then fours, then all eight. None of this waits for the carry.
        // clang-format off
        sums = add_within_run(sums, LANES(sums, 8, 0, 8, 2, 8, 4, 8, 6), bits, (eight_bits_t){0, 0x02, 0, 0x08, 0, 0x20, 0, ~0x7f});
        sums = add_within_run(sums, LANES(sums, 8, 8, 1, 1, 8, 8, 5, 5), bits, (eight_bits_t){0, 0, 0x04, 0x0c, 0, 0, 0x40, ~0x3f});
        sums = add_within_run(sums, LANES(sums, 8, 8, 8, 8, 3, 3, 3, 3), bits, (eight_bits_t){0, 0, 0, 0, 0x10, 0x30, 0x70, ~0x0f});
        const eight_t all = add_within_run(sums, before, bits, (eight_bits_t){0x01, 0x03, 0x07, 0x0f, 0x1f, 0x3f, 0x7f, ~0});
        // clang-format on

        *(eight_t*)(through + first) = all;
        before =
            add_within_run(LANES(sums, 7, 7, 7, 7, 7, 7, 7, 7), before, bits, EIGHT_TIMES(eight_bits_t, ~0));
    }
    return before[0];
}

// The sum starts afresh at item k if bit k of `starts` is set. Returns the last sum.
DEVICE value_t sum_pack(const value_t* values, uint starts, value_t carry, value_t* through) {
    return SUITS_EIGHTS(value_t) ? sum_in_eights(values, starts, carry, through)
                                 : sum_one_by_one(values, starts, carry, through);
}
#endif
