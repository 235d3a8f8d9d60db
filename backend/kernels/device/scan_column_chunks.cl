// Scans the columns of row-major matrices on a CPU. A worker takes a band of adjacent columns down one
// matrix, a row at a time, so it reads and writes whole vectors. Rows are folded in runs, which keeps the
// rounding of sums small. Needs: acc_t, combine(), load_value(), store_result(), MOST_COLUMNS; EXCLUSIVE, and
// if so load_init().
#define RUN_ROWS 256

typedef struct {
    acc_t earlier[MOST_COLUMNS]; // the fold of the runs before this one
    acc_t run[MOST_COLUMNS];
} column_folds_t;

DEVICE void scan_row(const operands* io, index_t first, uint count, bool has_earlier, bool has_run,
                     column_folds_t* folds) {
    for (index_t k = 0; k < count; ++k) {
        const acc_t item = load_value(io, first + k);
        if (EXCLUSIVE)
            store_result(io, first + k,
                         has_run ? combine(io, folds->earlier[k], folds->run[k]) : folds->earlier[k]);
        folds->run[k] = has_run ? combine(io, folds->run[k], item) : item;
        if (!EXCLUSIVE)
            store_result(io, first + k,
                         has_earlier ? combine(io, folds->earlier[k], folds->run[k]) : folds->run[k]);
    }
}

DEVICE void scan_run(const operands* io, index_t first, index_t columns, tile_t band, uint rows,
                     bool has_earlier, column_folds_t* folds) {
    scan_row(io, first, band.count, has_earlier, false, folds);
    for (uint row = 1; row < rows; ++row)
        scan_row(io, first + row * columns, band.count, has_earlier, true, folds);
    for (index_t k = 0; k < band.count && rows == RUN_ROWS; ++k)
        folds->earlier[k] = has_earlier ? combine(io, folds->earlier[k], folds->run[k]) : folds->run[k];
}

KERNEL void scan_column_chunks(index_t rows, index_t columns, index_t band_columns, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const uint bands = (columns + band_columns - 1) / band_columns;
    const tile_t band = nth_chunk(block_index() % bands, band_columns, columns);
    column_folds_t folds;
#if EXCLUSIVE
    for (uint k = 0; k < band.count; ++k)
        folds.earlier[k] = load_init(&io, 0);
#endif

    for (index_t row = 0; row < rows; row += RUN_ROWS) {
        const index_t first = (block_index() / bands * rows + row) * columns + band.first;
        const uint count = min(rows - row, (index_t)RUN_ROWS);
        if (EXCLUSIVE || row > 0)
            scan_run(&io, first, columns, band, count, true, &folds);
        else
            scan_run(&io, first, columns, band, count, false, &folds);
    }
}
