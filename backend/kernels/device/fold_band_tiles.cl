// Folds the rows of a sparse matrix. One thread per row, which loads ROWS steps before it uses any.
// Needs: what thread/band.cl does, and load_zero().
#include "thread/band.cl"

KERNEL void fold_band_tiles(BAND_PARAMETERS, OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    const bands_t matrix = BIND_BANDS(&io);
    const index_t row = (index_t)block_index() * THREADS + thread_index();
    const uint lane = row % BAND_LANES;
    if (row >= rows) return;

    const span_t span = spans[row / BAND_LANES];
    sum_t sum = load_zero(&io, 0);
    ROLLED_FOR (uint first = span.begin; first < span.end; first += ROWS) {
        column_t column[ROWS];
        entry_t entry[ROWS];
        item_t item[ROWS];
        FOR_EACH_ROW (k) {
            // Beyond the end, diagonals are faster if they load the last step again, and lists if they skip.
            if (!HAS_DIAGONALS && first + k >= span.end) continue;
            const index_t step = HAS_DIAGONALS ? min(first + k, span.end - 1) : (index_t)first + k;
            column[k] = column_at(&matrix, step, row, lane);
            load_entry(&matrix, step, lane, &entry[k]);
        }
        FOR_EACH_ROW (k) {
            if (first + k >= span.end) column[k] = NO_COLUMN;
            item[k] = load_item(&matrix, column[k]);
        }
        FOR_EACH_ROW (k)
            sum = add_step(&io, sum, column[k] != NO_COLUMN, &entry[k], item[k]);
    }
    finish_row(&io, row, sum);
}
