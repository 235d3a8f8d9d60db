// The source whose items are (index, key). value_source.cl says what a source gives.
// Needs: pick_operator.cl, load_key(); load_index(), which counts through all partitions.
#define VECTOR_SUMS ON_HOST

typedef struct {
    key_t keys[PACK];
    index_t first;
} pack_t;

DEVICE void load_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    load_key_pack(io, pack_start(tile, place), pack->keys);
}

DEVICE void load_partial_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    FOR_EACH_IN_PACK (k)
        pack->keys[k] = load_key(io, clamped_index(tile, place, k));
}

DEVICE void settle_pack(const operands* io, tile_t tile, uint place, uint live, pack_t* pack) {
    pack->first = load_index(io, pack_start(tile, place));
}

DEVICE acc_t item_of(const pack_t* pack, uint k) {
    acc_t item;
    item.index = pack->first + k;
    item.key = pack->keys[k];
    return item;
}

// Few packs hold a new best key, and a CPU rules that out with vector instructions. This source is only
// reduced, so `through` is not filled.
DEVICE acc_t sum_items(const operands* io, const pack_t* pack, bool has_carry, acc_t carry, acc_t* through) {
    acc_t best = has_carry ? carry : item_of(pack, 0);
    uint rivals = 0;
    FOR_EACH_IN_PACK (k)
        rivals += displaces(io, pack->keys[k], best.key);
    if (rivals == 0) return best;
    ROLLED_FOR (uint k = 0; k < PACK; ++k)
        best = combine(io, best, item_of(pack, k));
    return best;
}
