// Where the points of one pass of a Fourier transform lie, and what happens to them on the way in and out.
//
// A pass transforms many lines of POINTS points. It reads them from the source, and writes them to the
// target. If it FILTERS, it weighs their spectra and transforms them back in between. Those are its three
// sides. algorithms/fft/passes.hpp has the same structs, and its pass_form explains the constants.
// Needs: item_t, source_t, result_t, value_t, load_source(), weigh(), finish(), store_target().
#include "thread/fft_stage.cl"

#define SOURCE 0
#define SPECTRUM 1
#define TARGET 2
#define IS_IN_ROWS(side) (ROW_SIDES >> (side) & 1)
#define HAS_WINDOW(side) (WINDOW_SIDES >> (side) & 1)
#define IS_FOLDED(side) (FOLDED_SIDES >> (side) & 1)

// An even number of reals is transformed as half as many complex numbers. The stages take PADDED of those,
// which is more only under Bluestein's method.
#define IS_PAIRED ((FROM_REALS || TO_REALS) && POINTS % 2 == 0)
#define LENGTH (IS_PAIRED ? POINTS / 2 : POINTS)
#define IS_CHIRPED (PADDED != LENGTH)

typedef struct {
    index_t count, position, strides[3];
} digit_t;

typedef struct {
    index_t begin, size;
} window_t;

typedef struct {
    digit_t point;
    window_t windows[3];
    index_t lines, axis_length, axis_stride, real_points, turn_bits;
    digit_t line_digits[DIGITS];
} pass_t;

// For the numbers as they are loaded, weighed, taken back after weighing, and stored.
typedef struct {
    root_t loaded, weighed, returned, stored;
} factors_t;

// Where a line's first point is: along the axis, and on each side.
typedef struct {
    index_t position, starts[3];
} line_t;

DEVICE line_t nth_line(const pass_t* pass, uint number) {
    line_t line = {0, {0, 0, 0}};
    UNROLLED_FOR (uint d = 0; d < DIGITS; ++d) {
        const digit_t digit = pass->line_digits[d];
        const uint higher = d + 1 < DIGITS ? number / (uint)digit.count : 0;
        const uint value = number - higher * (uint)digit.count;
        line.position += value * digit.position;
        UNROLLED_FOR (uint side = 0; side < 3; ++side)
            line.starts[side] += value * digit.strides[side];
        number = higher;
    }
    return line;
}

// Where a point is on one side. The spectrum of reals is kept only up to its middle, and a point beyond that
// is the conjugate of its mirror image.
typedef struct {
    index_t i;
    bool exists, is_mirrored, is_real;
} spot_t;

DEVICE spot_t spot_of(const pass_t* pass, uint side, line_t line, index_t k) {
    const index_t position = line.position + k * pass->point.position;
    spot_t spot = {line.starts[side] + k * (IS_IN_ROWS(side) ? 1 : pass->point.strides[side]), true, false,
                   false};
    if (HAS_WINDOW(side)) {
        spot.exists = position - pass->windows[side].begin < pass->windows[side].size;
        spot.i -= pass->windows[side].begin * pass->axis_stride;
    }
    if (IS_FOLDED(side)) {
        spot.is_real = position == 0 || 2 * position == pass->axis_length;
        spot.is_mirrored = 2 * position > pass->axis_length;
        if (spot.is_mirrored) spot.i -= (2 * position - pass->axis_length) * pass->axis_stride;

        // A line that holds its own mirror image has stored the point already.
        if (side == TARGET) spot.exists = !spot.is_mirrored || 2 * line.position % pass->real_points != 0;
    }
    return spot;
}

DEVICE item_t item_of(real_t x, real_t y) {
    const item_t item = {x, y};
    return item;
}

// Turns what a spot holds into its point, or the other way.
DEVICE item_t oriented(spot_t spot, item_t item) {
    return item_of(item.x, spot.is_real ? 0 : spot.is_mirrored ? -item.y : item.y);
}

#if FROM_REALS
#define ITEM_FROM(source) item_of(source, 0)
#else
#define ITEM_FROM(source) (source)
#endif

#if TO_REALS
#define RESULT_FROM(item) (item).x
#else
#define RESULT_FROM(item) (item)
#endif

// The load is made in any case, so that several can be under way at once.
DEVICE item_t loaded_at(const operands* io, spot_t spot) {
    const item_t item = oriented(spot, ITEM_FROM(load_source(io, spot.exists ? spot.i : 0)));
    return item_of(spot.exists ? item.x : 0, spot.exists ? item.y : 0);
}

DEVICE item_t weighed_at(const operands* io, spot_t spot, item_t item) {
    return oriented(spot, weigh(io, spot.i, oriented(spot, item)));
}

DEVICE value_t finished_at(const operands* io, spot_t spot, item_t item) {
    return finish(io, spot.i, RESULT_FROM(oriented(spot, item)));
}

// Between two passes along one axis, point k of a line is multiplied by a turn: the root of unity whose
// exponent is k times the line's position. One table has the roots of the exponent's low bits, less 1 so that
// they lose no digits, and the next has those of its high bits.
DEVICE root_t turn_of(const pass_t* pass, table_t turns, index_t position, uint k) {
    const index_t exponent = k * position;
    const uint bits = (uint)pass->turn_bits;
    const root_t low = turns[(uint)exponent & ((1u << bits) - 1)];
    const root_t high = turns[(1u << bits) + (uint)(exponent >> bits)];
    const root_t turn = {high.x + (high.x * low.x - high.y * low.y),
                         high.y + (high.x * low.y + high.y * low.x)};
    return turn;
}

// Twice point k of the spectrum of reals, from points k and LENGTH - k of the spectrum of their pairs. On
// conjugates, the same step leads back.
DEVICE complex_t unpaired(table_t table, index_t k, complex_t own, complex_t partner) {
    const complex_t odd = times(minus(own, conjugate(partner)), spread(table[PAIR_ROOTS + k]));
    return plus(plus(own, conjugate(partner)), times_minus_i(odd));
}

// Bluestein's method makes a transform of a convolution with a chirp, and that of two transforms whose length
// is free. These are its steps before, between and after the two. The chirp is 0 from LENGTH on.
DEVICE complex_t chirped(table_t table, index_t k, complex_t z) {
    return times(z, spread(table[CHIRP + k]));
}

DEVICE complex_t convolved(table_t table, index_t k, complex_t z) {
    return conjugate(times(z, spread(table[CHIRP_SPECTRUM + k])));
}

DEVICE complex_t unchirped(table_t table, index_t k, complex_t z) {
    return chirped(table, k, conjugate(z));
}
