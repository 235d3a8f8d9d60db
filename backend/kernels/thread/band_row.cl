// Folds one row of a sparse matrix. It loads BATCH steps before it uses any.
// Needs: what band.cl does, and load_zero().
#include "thread/band.cl"

#define FOR_EACH_STEP(k) UNROLLED_FOR (uint k = 0; k < BATCH; ++k)

DEVICE sum_t fold_row(const operands* io, const bands_t* matrix, GLOBAL const span_t* spans, index_t row) {
    const uint lane = row % BAND_LANES;
    const span_t span = spans[row / BAND_LANES];
    sum_t sum = load_zero(io, 0);
    ROLLED_FOR (uint first = span.begin; first < span.end; first += BATCH) {
        column_t column[BATCH];
        entry_t entry[BATCH];
        item_t item[BATCH];
        FOR_EACH_STEP (k) {
            // Beyond the end, diagonals are faster if they load the last step again, and lists if they skip.
            if (!HAS_DIAGONALS && first + k >= span.end) continue;
            const index_t step = HAS_DIAGONALS ? min(first + k, span.end - 1) : (index_t)first + k;
            column[k] = column_at(matrix, step, row, lane);
            load_entry(matrix, step, lane, &entry[k]);
        }
        FOR_EACH_STEP (k) {
            if (first + k >= span.end) column[k] = NO_COLUMN;
            item[k] = load_item(matrix, column[k]);
        }
        FOR_EACH_STEP (k)
            sum = add_step(io, sum, column[k] != NO_COLUMN, &entry[k], item[k]);
    }
    return sum;
}
