// Matrix products on a CPU, by the method of Goto and van de Geijn. A worker computes a patch of results,
// DEPTH steps at a time. It copies those of the right factor into a panel, which stays in its second cache,
// and those of the left into bands, of which a few rows stay in the first. The sums of those rows with one
// strip of the panel fill the vector registers. Needs: what parts/factors.cl does; store_result(),
// load_earlier(); PANEL_COLUMNS, of whole strips.
#include "parts/factors.cl"

#define STRIP_ROWS 6
#define BAND_ROWS (8 * STRIP_ROWS)

#if IS_COMPLEX || !ON_HOST
#define STRIP_VECTORS 4
typedef acc_t lanes_t;
#elif defined(__AVX512F__)
#define STRIP_VECTORS 4
typedef acc_t lanes_t __attribute__((vector_size(64)));
#else
#define STRIP_VECTORS 2
typedef acc_t lanes_t __attribute__((vector_size(32)));
#endif

#if ON_HOST
#define ZERO_LANES \
    {              \
    }
#else
#define ZERO_LANES zero_sum()
#endif

#define LANES (uint)(sizeof(lanes_t) / sizeof(acc_t))
#define STRIP_COLUMNS (STRIP_VECTORS * LANES)

typedef union {
    lanes_t vectors[STRIP_VECTORS];
    acc_t items[STRIP_COLUMNS];
} strip_line_t;

typedef struct {
    strip_line_t panel[PANEL_COLUMNS / STRIP_COLUMNS][DEPTH];
    strip_line_t sums[STRIP_ROWS];
    acc_t band[BAND_ROWS][DEPTH];
} workspace_t;

// Elsewhere GCC may not fuse a multiplication with an addition, since an item's bits would then depend on
// which copy of the code computed it. Here all copies are alike.
#if defined(__GNUC__) && !defined(__clang__) && ON_HOST
#define FUSING NEVER_INLINED __attribute__((optimize("fp-contract=fast")))
#else
#define FUSING NEVER_INLINED
#endif

#define DEFINE_STRIP_PRODUCT(name, count)                                                                  \
    FUSING void name(IN_SHARED const acc_t* rows, IN_SHARED const lanes_t* strip, uint depth,              \
                     IN_SHARED lanes_t* results) {                                                         \
        _Pragma("STDC FP_CONTRACT ON") const lanes_t zero = ZERO_LANES;                                    \
        lanes_t sums[STRIP_ROWS][count];                                                                   \
        UNROLLED_FOR (uint s = 0; s < STRIP_ROWS * count; ++s)                                             \
            sums[s / count][s % count] = zero;                                                             \
        for (index_t step = 0; step < depth; ++step)                                                       \
            UNROLLED_FOR (uint r = 0; r < STRIP_ROWS; ++r)                                                 \
                UNROLLED_FOR (uint v = 0; v < count; ++v)                                                  \
                    sums[r][v] =                                                                           \
                        multiply_add(rows[r * DEPTH + step], strip[step * STRIP_VECTORS + v], sums[r][v]); \
        UNROLLED_FOR (uint s = 0; s < STRIP_ROWS * count; ++s)                                             \
            results[s / count * STRIP_VECTORS + s % count] = sums[s / count][s % count];                   \
    }
DEFINE_STRIP_PRODUCT(multiply_strip, STRIP_VECTORS)
DEFINE_STRIP_PRODUCT(multiply_narrow_strip, 1)

// Both copies read along the axis that runs in memory, and fill up with zeros.
DEVICE void copy_strip(const operands* io, const factor_t* right, index_t column, uint columns, uint depth,
                       IN_SHARED strip_line_t* strip) {
    for (index_t step = 0; step < depth && columns < STRIP_COLUMNS; ++step)
        for (index_t c = 0; c < STRIP_COLUMNS; ++c)
            strip[step].items[c] = zero_sum();
    for (index_t line = 0; line < (RUNS_INWARD(RIGHT) ? columns : depth); ++line)
        for (index_t k = 0; k < (RUNS_INWARD(RIGHT) ? depth : columns); ++k) {
            const index_t c = RUNS_INWARD(RIGHT) ? line : k, step = RUNS_INWARD(RIGHT) ? k : line;
            strip[step].items[c] = load_right(io, index_in(RIGHT, right, column + c, step));
        }
}

DEVICE void copy_band(const operands* io, const factor_t* left, index_t row, uint rows, uint depth,
                      IN_SHARED workspace_t* space) {
    for (index_t line = 0; line < (RUNS_INWARD(LEFT) ? rows : depth); ++line)
        for (index_t k = 0; k < (RUNS_INWARD(LEFT) ? depth : rows); ++k) {
            const index_t r = RUNS_INWARD(LEFT) ? line : k, step = RUNS_INWARD(LEFT) ? k : line;
            space->band[r][step] = load_left(io, index_in(LEFT, left, row + r, step));
        }
    for (uint r = rows; r % STRIP_ROWS != 0; ++r)
        for (index_t step = 0; step < depth; ++step)
            space->band[r][step] = zero_sum();
}

DEVICE void add_to_results(const operands* io, index_t first, IN_SHARED const acc_t* sums, uint count,
                           bool is_first) {
    for (index_t c = 0; c < count; ++c)
        store_result(io, first + c, is_first ? sums[c] : add_sums(load_earlier(io, first + c), sums[c]));
}

// `first` is the result for the band's first row and the panel's first column.
DEVICE void multiply_band(const operands* io, IN_SHARED workspace_t* space, uint rows, uint columns,
                          uint depth, index_t first, index_t pitch, bool is_first) {
    for (uint row = 0; row < rows; row += STRIP_ROWS)
        for (uint column = 0; column < columns; column += STRIP_COLUMNS) {
            const uint count = live_among(column, STRIP_COLUMNS, columns);
            IN_SHARED const lanes_t* const strip = space->panel[column / STRIP_COLUMNS][0].vectors;
            if (2 * count > STRIP_COLUMNS)
                multiply_strip(space->band[row], strip, depth, space->sums[0].vectors);
            else
                for (uint v = 0; v * LANES < count; ++v)
                    multiply_narrow_strip(space->band[row], strip + v, depth, space->sums[0].vectors + v);

            for (uint r = 0; r < live_among(row, STRIP_ROWS, rows); ++r) {
                const index_t i = first + (row + r) * pitch + column;
                if (count == STRIP_COLUMNS)
                    add_to_results(io, i, space->sums[r].items, STRIP_COLUMNS, is_first);
                else
                    add_to_results(io, i, space->sums[r].items, count, is_first);
            }
        }
}

KERNEL void multiply_chunks(product_t whole, OPERANDS) {
    const operands io = BIND_OPERANDS;
    LARGE_SHARED(workspace_t, space);

    const corner_t corner = corner_of_patch(&whole);
    product_t product = layer_of(whole, corner.layer);
    const uint rows = min(product.left.extent - corner.row, product.patch_rows);
    const uint columns = min(product.right.extent - corner.column, product.patch_columns);

    for (uint done = 0; done < product.inner; done += DEPTH) {
        const uint depth = live_among(done, DEPTH, product.inner);
        for (uint c = 0; c < columns; c += STRIP_COLUMNS)
            copy_strip(&io, &product.right, corner.column + c, live_among(c, STRIP_COLUMNS, columns), depth,
                       space.panel[c / STRIP_COLUMNS]);
        for (uint r = 0; r < rows; r += BAND_ROWS) {
            const uint band_rows = live_among(r, BAND_ROWS, rows);
            copy_band(&io, &product.left, corner.row + r, band_rows, depth, &space);
            multiply_band(&io, &space, band_rows, columns, depth,
                          index_of_result(&product, corner.layer, corner.row + r, corner.column),
                          product.right.extent, done == 0);
        }
        product.left.start = index_in(LEFT, &product.left, 0, DEPTH);
        product.right.start = index_in(RIGHT, &product.right, 0, DEPTH);
    }
}
