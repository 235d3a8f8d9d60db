// Finishes a folded tile for a sink that has one result per item. The whole block calls finish_tile.
// Needs: CAN_TAKE_TURNS, which says that there is room for a pack of 16 bytes from each thread.
#include "block/tile.cl"
#include "thread/store_pack.cl"

// An unaligned pack is stored item by item, and each store of a warp would touch all of the warp's cache
// lines. So the results cross shared memory, and the lanes store them in turn.
#define TAKES_TURNS (CAN_TAKE_TURNS && WORD_BYTES == 1)

typedef struct {
#if TAKES_TURNS
    word16_t line[THREADS];
#endif
    carry_t carry;
} sink_storage;

DEVICE void store_rows(const operands* io, tile_t tile, const pack_t* packs, carry_t carry,
                       IN_SHARED const tile_storage* shared) {
    FOR_EACH_ROW (row) {
        const uint live = live_items(tile, place_in(row));
        if (live > 0)
            store_pack(io, pack_start(tile, place_in(row)), live, &packs[row],
                       join(io, carry, before_pack(place_in(row), shared)));
    }
}

#if TAKES_TURNS
DEVICE void store_rows_in_turns(const operands* io, tile_t tile, const pack_t* packs,
                                IN_SHARED const tile_storage* shared, IN_SHARED sink_storage* sink) {
    const uint lane = thread_index() % WARP;
    IN_SHARED result_t* line = (IN_SHARED result_t*)sink->line + (thread_index() - lane) * PACK;
    const carry_t carry = sink->carry;
    FOR_EACH_ROW (row) {
        result_t results[PACK];
        find_results(io, PACK, &packs[row], join(io, carry, before_pack(place_in(row), shared)), results);
        FOR_EACH_IN_PACK (k)
            line[lane * PACK + k] = results[k];
        warp_barrier();
        const index_t first = pack_start(tile, place_in(row) - lane);
        FOR_EACH_IN_PACK (k)
            store_result(io, first + k * WARP + lane, line[k * WARP + lane]);
        warp_barrier();
    }
}
#endif

DEVICE void finish_tile(const operands* io, const carry_source* carries, uint number, index_t n,
                        const pack_t* packs, carry_t in_warp, IN_SHARED tile_storage* shared,
                        IN_SHARED sink_storage* sink) {
    const tile_t tile = nth_tile(number, n);
    if (thread_index() < WARP) {
        const carry_t found = find_carry(io, carries, number, tile_total(io, tile, shared));
        if (thread_index() == 0) sink->carry = found;
    }
    scan_tile(io, tile, in_warp, shared); // its barrier also publishes the carry

    if (tile.count != TILE_ITEMS) {
        store_rows(io, tile, packs, sink->carry, shared);
    } else {
#if TAKES_TURNS
        store_rows_in_turns(io, tile, packs, shared, sink);
#else
        store_rows(io, as_full(tile), packs, sink->carry, shared);
#endif
    }
}
