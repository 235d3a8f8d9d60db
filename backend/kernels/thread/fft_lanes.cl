// Moves numbers between the order of memory and the lanes of a CPU's vectors.
#include "thread/fft_numbers.cl"

#define LANES_2(f, l) f(l), f(l + 1)
#define LANES_4(f, l) LANES_2(f, l), LANES_2(f, l + 2)
#define LANES_8(f, l) LANES_4(f, l), LANES_4(f, l + 4)
#define LANES_16(f, l) LANES_8(f, l), LANES_8(f, l + 8)
#define LIST_OF(count, f) LANES_##count(f, 0)
#define LIST_LANES(count, f) LIST_OF(count, f)

// Lane l of the result is lane f(l) of `a` and `b` side by side.
#if LANES > 1
#define PICKED(a, b, f) __builtin_shufflevector(a, b, LIST_LANES(LANES, f))
#else
#define PICKED(a, b, f) (f(0) == 0 ? a : b)
#endif

#define LOW_WEAVE(l) ((l) / 2 + (l) % 2 * LANES)
#define HIGH_WEAVE(l) LOW_WEAVE(l + LANES)
#define EVEN_LANE(l) (2 * (l))
#define ODD_LANE(l) (2 * (l) + 1)
#define OPPOSITE_LANE(l) (LANES - 1 - (l))

// From the two parts to two vectors in which they alternate, as they do in memory; and back.
DEVICE complex_t woven(complex_t z) {
    return complex_of(PICKED(z.x, z.y, LOW_WEAVE), PICKED(z.x, z.y, HIGH_WEAVE));
}

DEVICE complex_t unwoven(complex_t z) {
    return complex_of(PICKED(z.x, z.y, EVEN_LANE), PICKED(z.x, z.y, ODD_LANE));
}

DEVICE complex_t mirrored(complex_t z) {
    return complex_of(PICKED(z.x, z.x, OPPOSITE_LANE), -PICKED(z.y, z.y, OPPOSITE_LANE));
}

// Weaving the first half of the rows with the second moves one bit from the row's number to the lane's.
NEVER_INLINED void transpose_lanes(lanes_t* square) {
    lanes_t rows[LANES];
    complex_t pairs[(LANES + 1) / 2];
    UNROLLED_FOR (uint r = 0; r < LANES; ++r)
        rows[r] = square[r];
    UNROLLED_FOR (uint bit = 0; bit < (LANES > 1) + (LANES > 2) + (LANES > 4) + (LANES > 8); ++bit) {
        UNROLLED_FOR (uint r = 0; r < LANES / 2; ++r)
            pairs[r] = woven(complex_of(rows[r], rows[r + LANES / 2]));
        UNROLLED_FOR (uint r = 0; r < LANES; ++r)
            rows[r] = r % 2 == 0 ? pairs[r / 2].x : pairs[r / 2].y;
    }
    UNROLLED_FOR (uint r = 0; r < LANES; ++r)
        square[r] = rows[r];
}
