// Folds the rows of a sparse matrix. One thread per chunk of ROWS bands. It takes a step in all lanes at
// once, so that no sum waits for the one before, and along a diagonal it can use vector instructions.
// Needs: what thread/band.cl does, and load_zero().
#include "thread/band.cl"

DEVICE void take_step(const operands* io, const bands_t* matrix, uint step, index_t first_row, sum_t* sums) {
    entry_t entry;
    if (HAS_DIAGONALS) {
        const diagonal_t diagonal = diagonal_at(matrix, step);
        const column_t first = (column_t)first_row + diagonal.offset;
        if (first < matrix->own_count && matrix->own_count - first >= BAND_LANES) {
            GLOBAL const item_t* items = matrix->own + first;
            UNROLLED_FOR (uint lane = 0; lane < BAND_LANES; ++lane) {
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

KERNEL void fold_band_chunks(BAND_PARAMETERS, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const bands_t matrix = BIND_BANDS(&io);
    const index_t begin = (index_t)block_index() * ROWS * BAND_LANES;
    const index_t end = min(begin + ROWS * BAND_LANES, rows);

    for (index_t first_row = begin; first_row < end; first_row += BAND_LANES) {
        sum_t sums[BAND_LANES];
        for (uint lane = 0; lane < BAND_LANES; ++lane)
            sums[lane] = load_zero(&io, 0);
        const span_t span = spans[first_row / BAND_LANES];
        for (uint step = span.begin; step < span.end; ++step)
            take_step(&io, &matrix, step, first_row, sums);

        const uint lanes = min(end - first_row, (index_t)BAND_LANES);
        for (uint lane = 0; lane < lanes; ++lane)
            finish_row(&io, first_row + lane, sums[lane]);
    }
}
