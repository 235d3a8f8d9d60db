// Folds all the rows of a band in one thread. It takes a step in all lanes at once, so that no sum waits for
// the one before, and along a diagonal it can use vector instructions.
//
// Needs: what band.cl does, and load_zero().
#include "thread/band.cl"

DEVICE void take_step(const operands* io, const bands_t* matrix, uint step, index_t first_row, sum_t* sums) {
    entry_t entry;
    if (HAS_DIAGONALS) {
        const diagonal_t diagonal = diagonal_at(matrix, step);
        const column_t first = (column_t)first_row + diagonal.offset;
        if (first < matrix->own_count && matrix->own_count - first >= BAND_LANES) {
            GLOBAL const item_t* items = matrix->own + first;
            LANEWISE_FOR (uint lane = 0; lane < BAND_LANES; ++lane) {
                load_entry(matrix, step, lane, &entry);
                sums[lane] = add_step(io, sums[lane], (diagonal.lanes >> lane & 1) != 0, &entry, items[lane]);
            }
            return;
        }
    }
    for (uint lane = 0; lane < BAND_LANES; ++lane) {
        const column_t column = column_at(matrix, step, first_row + lane, lane);
        load_entry(matrix, step, lane, &entry);
        sums[lane] = add_step(io, sums[lane], column != NO_COLUMN, &entry, load_item(matrix, column));
    }
}

DEVICE void fold_band(const operands* io, const bands_t* matrix, GLOBAL const span_t* spans,
                      index_t first_row, sum_t* sums) {
    for (uint lane = 0; lane < BAND_LANES; ++lane)
        sums[lane] = load_zero(io, 0);
    const span_t span = spans[first_row / BAND_LANES];
    for (uint step = span.begin; step < span.end; ++step)
        take_step(io, matrix, step, first_row, sums);
}
