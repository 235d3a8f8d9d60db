// The sink of the scan over the tails of tiles. The fold before a tile is all that its first segment has
// gathered so far; if the segment ends in the tile, the head completes it.
// Needs: the run operator, value_source.cl; head_t, load_head(), store_total().
typedef acc_t result_t;

DEVICE result_t result_of(const operands* io, acc_t item, acc_t before, acc_t through) {
    return before;
}

DEVICE void patch_segment(const operands* io, head_t head, acc_t before) {
    if (!head.ends_segment) return;
    if (head.has_items) before.value = combine_values(before.value, head.value);
    store_total(io, head.segment, before.value);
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
