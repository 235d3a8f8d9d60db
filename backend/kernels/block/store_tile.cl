// Finishes a scanned tile for a sink that has one result per item. The whole block calls it.
#include "block/tile.cl"
#include "thread/store_pack.cl"

typedef char sink_storage;

DEVICE bool needs_carry(tile_t tile, index_t n, acc_t total) {
    return true;
}

DEVICE void store_rows(const operands* io, tile_t tile, const pack_t* packs, IN_SHARED const tile_storage* shared) {
    const carry_t carry = shared->carry;
    FOR_EACH_ROW(row) {
        const uint live = live_items(tile, place_in(row));
        if (live > 0) store_pack(io, pack_start(tile, place_in(row)), live, &packs[row], carry_into(place_in(row), carry, shared));
    }
}

DEVICE void finish_tile(const operands* io, tile_t tile, index_t n, const pack_t* packs, IN_SHARED const tile_storage* shared, IN_SHARED sink_storage* unused) {
    if (tile.count == TILE_ITEMS) store_rows(io, as_full(tile), packs, shared);
    else store_rows(io, tile, packs, shared);
}
