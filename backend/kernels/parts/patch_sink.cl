// The sink of a scan over the tails of tiles, which patches segments of any length.
// Needs: load_head(), and what patch_segment.cl needs.
#include "parts/patch_segment.cl"

typedef acc_t result_t;

DEVICE result_t result_of(const operands* io, acc_t item, acc_t before, acc_t through) {
    return before;
}

DEVICE void store_result(const operands* io, index_t tile, result_t before) {
    patch_segment(io, load_head(io, tile), before);
}

DEVICE void store_result_pack(const operands* io, index_t first, const result_t* before) {
    head_t heads[PACK];
    load_head_pack(io, first, heads);
    FOR_EACH_IN_PACK (k)
        patch_segment(io, heads[k], before[k]);
}
