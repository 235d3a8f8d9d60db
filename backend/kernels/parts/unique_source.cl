// The source that keeps the first key of each run. value_source.cl says what a source gives.
// Needs: acc_t, and what run_keys.cl does.
#include "parts/run_keys.cl"

#define VECTOR_SUMS 0

typedef key_t payload_t;

typedef struct {
    run_keys_t keys;
    uint kept;
} pack_t;

DEVICE void load_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    load_run_keys(io, tile, place, &pack->keys);
}

DEVICE void load_partial_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    load_partial_run_keys(io, tile, place, &pack->keys);
}

DEVICE void settle_pack(const operands* io, tile_t tile, uint place, uint live, pack_t* pack) {
    pack->kept = find_starts(io, tile, place, live, &pack->keys);
}

DEVICE acc_t item_of(const pack_t* pack, uint k) {
    return pack->kept >> k & 1;
}

DEVICE payload_t payload_of(const pack_t* pack, uint k) {
    return pack->keys.own[k];
}
