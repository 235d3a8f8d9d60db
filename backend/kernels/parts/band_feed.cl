// Feeds a fold with the sums of a sparse matrix's rows; see algorithms/each/deferred.hpp.
// Needs: what thread/band_row.cl does, and a reader for each of the BAND_PARAMETERS but `rows`.
#include "thread/band.cl"
#if THREADS == 1
#include "thread/whole_band.cl"
#else
#include "thread/band_row.cl"
#endif

typedef sum_t fed_t;

DEVICE void feed_pack(const operands* io, index_t first, sum_t* sums) {
    const bands_t matrix = {load_columns(io, 0), load_entries(io, 0), load_own(io, 0), load_copies(io, 0),
                            load_own_count(io, 0)};
    GLOBAL const span_t* spans = (GLOBAL const span_t*)load_spans(io, 0);
#if THREADS == 1
    fold_band(io, &matrix, spans, first, sums);
#else
    *sums = fold_row(io, &matrix, spans, first);
#endif
}
