// One stage of a Fourier transform, for the numbers that one thread holds.
//
// A stage joins `radix` transforms of `span` points into one. A butterfly takes point k of each, multiplies
// the t-th by exp(-2 pi i t k / (span radix)), and transforms them. The matrix of a transform is symmetric,
// so the stages also compute it when they run backwards with each one transposed. A filter comes back that
// way, and so never has to reorder its spectrum. Every transform here is a forward one: the inverse is the
// same between two conjugations.
// Needs: STAGE_TABLE, STAGES, ROOT_TABLE, MOST_RADIX, HAS_ODD_FACTORS, COMPOSED_SPAN.
#include "thread/fft_numbers.cl"

// algorithms/fft/stages.hpp says what the members are.
typedef struct {
    uint radix, factor, is_coprime, span, roots, twiddles, rounds, across, gap, pitch;
} stage_t;

__constant const stage_t stage_table[] = {STAGE_TABLE};
__constant const root_t root_table[] = {ROOT_TABLE};

#define FIRST_STAGE stage_table[0]
#define LAST_STAGE stage_table[STAGES - 1]
#define FOR_EACH_INPUT(stage, t) UNROLLED_FOR (uint t = 0; t < (stage).radix; ++t)

typedef GLOBAL const root_t* table_t;

// exp(-2 pi i k / radix)
DEVICE complex_t root_of(stage_t stage, uint k) {
    return spread(root_table[stage.roots + k]);
}

DEVICE complex_t times_root(stage_t stage, uint k, complex_t z) {
    return k == 0 ? z : 4 * k == stage.radix ? times_minus_i(z) : times(z, root_of(stage, k));
}

DEVICE void transform_two(complex_t* a, complex_t* b) {
    const complex_t sum = plus(*a, *b);
    *b = minus(*a, *b);
    *a = sum;
}

DEVICE void transform_four(complex_t* v) {
    const complex_t even_sum = plus(v[0], v[2]), even_difference = minus(v[0], v[2]);
    const complex_t odd_sum = plus(v[1], v[3]), odd_difference = times_minus_i(minus(v[1], v[3]));
    v[0] = plus(even_sum, odd_sum);
    v[1] = plus(even_difference, odd_difference);
    v[2] = minus(even_sum, odd_sum);
    v[3] = minus(even_difference, odd_difference);
}

DEVICE void transform_eight(stage_t stage, complex_t* v) {
    complex_t even[4] = {v[0], v[2], v[4], v[6]}, odd[4] = {v[1], v[3], v[5], v[7]};
    transform_four(even);
    transform_four(odd);
    UNROLLED_FOR (uint k = 0; k < 4; ++k) {
        v[k] = even[k];
        v[k + 4] = times_root(stage, k * stage.radix / 8, odd[k]);
        transform_two(v + k, v + k + 4);
    }
}

// Points t and size - t have the same cosines and opposite sines, which saves half of the products.
DEVICE void transform_odd(stage_t stage, uint size, complex_t* v) {
    complex_t folded[MOST_RADIX];
    folded[0] = v[0];
    UNROLLED_FOR (uint t = 1; t <= size / 2; ++t) {
        folded[t] = plus(v[t], v[size - t]);
        folded[size - t] = times_minus_i(minus(v[size - t], v[t]));
        v[0] = plus(v[0], folded[t]);
    }
    UNROLLED_FOR (uint k = 1; k <= size / 2; ++k) {
        complex_t even = folded[0], odd;
        UNROLLED_FOR (uint t = 1; t <= size / 2; ++t) {
            const complex_t root = root_of(stage, t * k % size * (stage.radix / size));
            even = plus_multiple(even, folded[t], root.x);
            odd = t == 1 ? multiple(folded[size - t], root.y) : plus_multiple(odd, folded[size - t], root.y);
        }
        v[k] = plus(even, odd);
        v[size - k] = minus(even, odd);
    }
}

DEVICE void transform_few(stage_t stage, uint size, complex_t* v) {
    if (size == 2) transform_two(v, v + 1);
    if (size == 4) transform_four(v);
    if (MOST_RADIX >= 8 && size == 8) transform_eight(stage, v);
    if (HAS_ODD_FACTORS && size % 2 == 1) transform_odd(stage, size, v);
}

// The points form a grid, whose columns and then rows are transformed. Where its sides are coprime, Good's
// order of the points needs no roots between the two.
DEVICE void butterfly(stage_t stage, complex_t* v) {
    const uint rows = stage.factor, columns = stage.radix / stage.factor;
    complex_t grid[MOST_RADIX], column[MOST_RADIX];
    UNROLLED_FOR (uint c = 0; c < columns; ++c) {
        UNROLLED_FOR (uint r = 0; r < rows; ++r)
            column[r] = v[(r * columns + c * (stage.is_coprime ? rows : 1)) % stage.radix];
        transform_few(stage, rows, column);
        UNROLLED_FOR (uint r = 0; r < rows; ++r)
            grid[r * columns + c] = times_root(stage, stage.is_coprime ? 0 : r * c, column[r]);
    }
    UNROLLED_FOR (uint r = 0; r < rows; ++r)
        transform_few(stage, columns, grid + r * columns);
    FOR_EACH_INPUT (stage, k)
        v[k] = grid[k % rows * columns + (stage.is_coprime ? k % columns : k / rows)];
}

DEVICE complex_t listed_twiddle(stage_t stage, table_t table, uint k, uint t) {
    return spread((table + stage.twiddles + k)[(t - 1) * stage.span]);
}

// A long span has a long table, and on a GPU a product then costs less than a load.
DEVICE complex_t twiddle_of(stage_t stage, table_t table, uint k, uint t) {
    if (stage.span < COMPOSED_SPAN || t <= 4 || t % 4 == 0) return listed_twiddle(stage, table, k, t);
    return times(listed_twiddle(stage, table, k, t - t % 4), listed_twiddle(stage, table, k, t % 4));
}

DEVICE void apply_twiddles(stage_t stage, table_t table, uint k, complex_t* v) {
    if (stage.span == 1) return;
    UNROLLED_FOR (uint t = 1; t < stage.radix; ++t)
        v[t] = times(v[t], twiddle_of(stage, table, k, t));
}

// The butterfly of point k, on the way to the spectrum and on the way back.
DEVICE void advance(stage_t stage, table_t table, uint k, complex_t* v) {
    apply_twiddles(stage, table, k, v);
    butterfly(stage, v);
}

DEVICE void retreat(stage_t stage, table_t table, uint k, complex_t* v) {
    butterfly(stage, v);
    apply_twiddles(stage, table, k, v);
}
