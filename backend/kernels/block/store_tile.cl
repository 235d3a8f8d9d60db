// Finishes a folded tile for a sink that has one result per item. The whole block calls finish_tile.
#include "block/tile.cl"
#include "thread/store_pack.cl"

typedef carry_t sink_storage;

DEVICE void store_rows(const operands* io, tile_t tile, const pack_t* packs, carry_t carry,
                       IN_SHARED const tile_storage* shared) {
    FOR_EACH_ROW (row) {
        const uint live = live_items(tile, place_in(row));
        if (live > 0)
            store_pack(io, pack_start(tile, place_in(row)), live, &packs[row],
                       join(carry, before_pack(place_in(row), shared)));
    }
}

DEVICE void finish_tile(const operands* io, const carry_source* carries, uint number, index_t n,
                        const pack_t* packs, carry_t in_warp, IN_SHARED tile_storage* shared,
                        IN_SHARED sink_storage* carry) {
    const tile_t tile = nth_tile(number, n);
    if (thread_index() < WARP) {
        const carry_t found = find_carry(io, carries, number, tile_total(tile, shared));
        if (thread_index() == 0) *carry = found;
    }
    scan_tile(tile, in_warp, shared); // its barrier also publishes the carry

    if (tile.count == TILE_ITEMS)
        store_rows(io, as_full(tile), packs, *carry, shared);
    else
        store_rows(io, tile, packs, *carry, shared);
}
