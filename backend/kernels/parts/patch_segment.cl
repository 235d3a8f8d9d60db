// If a tile's first segment ends in it, completes that from the fold of the tails before the tile.
// Needs: the run operator, on tails; head_t, store_total().
DEVICE void patch_segment(const operands* io, head_t head, acc_t before) {
    if (!head.ends_segment) return;
    if (head.has_items) before.value = combine_values(io, before.value, head.value);
    store_total(io, head.segment, before.value);
}
