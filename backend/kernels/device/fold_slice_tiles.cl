// Folds the rows of a sparse matrix. One thread per row, which loads ROWS steps before it uses any.
// Needs: what thread/slice.cl does, and load_zero().
#include "thread/slice.cl"

KERNEL void fold_slice_tiles(SLICE_PARAMETERS, OPERANDS) {
    operands io = BIND_OPERANDS;
    const slices_t matrix = BIND_SLICES(&io);
    const index_t row = (index_t)block_index() * THREADS + thread_index();
    const uint lane = row % SLICE_LANES;
    if (row >= rows) return;

    const uint2 span = spans[row / SLICE_LANES];
    sum_t sum = load_zero(&io, 0);
    ROLLED_FOR (uint first = span.x; first < span.y; first += ROWS) {
        column_t column[ROWS];
        entry_t entry[ROWS];
        item_t item[ROWS];
        FOR_EACH_ROW (k) {
            // Beyond the end, diagonals are faster if they load the last step again, and lists if they skip.
            if (!HAS_DIAGONALS && first + k >= span.y) continue;
            const index_t step = HAS_DIAGONALS ? min(first + k, span.y - 1) : (index_t)first + k;
            column[k] = column_at(&matrix, step, row, lane);
            load_entry(&matrix, step, lane, &entry[k]);
        }
        FOR_EACH_ROW (k) {
            if (first + k >= span.y) column[k] = NO_COLUMN;
            item[k] = load_item(&matrix, column[k]);
        }
        FOR_EACH_ROW (k)
            sum = add_step(&io, sum, column[k] != NO_COLUMN, &entry[k], item[k]);
    }
    finish_row(&io, row, sum);
}
