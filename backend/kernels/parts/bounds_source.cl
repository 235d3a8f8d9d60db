// The source whose items have a key as both of their bounds. value_source.cl says what a source gives.
// Needs: acc_t, key_t, load_key().
#define VECTOR_SUMS 0

typedef struct {
    key_t keys[PACK];
} pack_t;

DEVICE void load_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    load_key_pack(io, pack_start(tile, place), pack->keys);
}

DEVICE void load_partial_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    FOR_EACH_IN_PACK (k)
        pack->keys[k] = load_key(io, clamped_index(tile, place, k));
}

DEVICE void settle_pack(const operands* io, tile_t tile, uint place, uint live, pack_t* pack) {}

DEVICE acc_t item_of(const pack_t* pack, uint k) {
    const acc_t bounds = {pack->keys[k], pack->keys[k]};
    return bounds;
}
