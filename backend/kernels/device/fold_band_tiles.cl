// Folds the rows of a sparse matrix. One thread per row.
// Needs: what thread/band_row.cl does.
#include "thread/band_row.cl"

KERNEL void fold_band_tiles(BAND_PARAMETERS, OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    const bands_t matrix = BIND_BANDS(&io);
    const index_t row = (index_t)block_index() * THREADS + thread_index();
    if (row < rows) finish_row(&io, row, fold_row(&io, &matrix, spans, row));
}
