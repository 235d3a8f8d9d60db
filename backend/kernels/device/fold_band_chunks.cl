// Folds the rows of a sparse matrix. One thread per chunk of ROWS bands.
// Needs: what thread/whole_band.cl does.
#include "thread/whole_band.cl"

KERNEL void fold_band_chunks(BAND_PARAMETERS, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const bands_t matrix = BIND_BANDS(&io);
    const index_t begin = (index_t)block_index() * ROWS * BAND_LANES;
    const index_t end = min(begin + ROWS * BAND_LANES, rows);

    for (index_t first_row = begin; first_row < end; first_row += BAND_LANES) {
        sum_t sums[BAND_LANES];
        fold_band(&io, &matrix, spans, first_row, sums);

        const uint lanes = min(end - first_row, (index_t)BAND_LANES);
        for (uint lane = 0; lane < lanes; ++lane)
            finish_row(&io, first_row + lane, sums[lane]);
    }
}
