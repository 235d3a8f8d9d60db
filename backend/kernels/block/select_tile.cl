// Finishes a folded tile for a sink that selects. Lining the items up fills the time in which the tiles
// before post their totals. The whole block calls finish_tile.
// Needs: select_sink.cl; a carry that always exists.
#include "block/tile.cl"

typedef struct {
    line_t line;
    acc_t carry;
} sink_storage;

DEVICE void line_up_rows(const operands* io, tile_t tile, const pack_t* packs,
                         IN_SHARED const tile_storage* shared, IN_SHARED line_t* line) {
    FOR_EACH_ROW (row) {
        const uint place = place_in(row);
        const uint live = live_items(tile, place);
        if (live > 0) line_up(io, &packs[row], place, live, before_pack(place, shared).value, line);
    }
}

DEVICE void finish_tile(const operands* io, const carry_source* carries, uint number, index_t n,
                        const pack_t* packs, carry_t in_warp, IN_SHARED tile_storage* shared,
                        IN_SHARED sink_storage* sink) {
    const tile_t tile = nth_tile(number, n);
    const uint kept = tile_total(io, tile, shared);
#if CAN_RETURN_BEFORE_BARRIER && !APPENDS_REJECTED
    if (kept == 0 && tile.first + tile.count < n && can_skip_carry(number)) return;
#endif

    scan_tile(io, tile, in_warp, shared);
    if (tile.count == TILE_ITEMS)
        line_up_rows(io, as_full(tile), packs, shared, &sink->line);
    else
        line_up_rows(io, tile, packs, shared, &sink->line);

    if (thread_index() < WARP) {
        const acc_t carry = find_carry(io, carries, number, kept).value;
        if (thread_index() == 0) sink->carry = carry;
    }
    block_barrier();
    emit_line(io, tile, n, sink->carry, kept, &sink->line);
}
