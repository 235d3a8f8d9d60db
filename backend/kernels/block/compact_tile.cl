// Finishes a scanned tile for a compacting sink. Row by row, the kept items are lined up in shared memory, so
// that adjacent threads write adjacent outputs. The whole block calls it.
// Needs: a compacting sink (run_total_sink.cl); a carry that always exists.
#include "block/tile.cl"

typedef struct {
    acc_t before[THREADS * PACK];
    payload_t payloads[THREADS * PACK];
} sink_storage;

// How many items the tile keeps before the pack at `place`.
DEVICE uint kept_before(tile_t tile, uint place, IN_SHARED const tile_storage* shared) {
    return place == 0 ? 0 : (uint)rank_of(shared->packs[min(place, live_packs(tile)) - 1]);
}

// `first_rank` is that of the first item that the pack's row keeps.
DEVICE void line_up(const pack_t* pack, uint live, acc_t before, rank_t first_rank, IN_SHARED sink_storage* line) {
    FOR_EACH_IN_PACK(k) {
        const acc_t item = item_of(pack, k);
        if (rank_of(item) != 0) {
            line->before[(uint)(rank_of(before) - first_rank)] = before;
            line->payloads[(uint)(rank_of(before) - first_rank)] = payload_of(pack, k);
        }
        if (k + 1 < live) before = combine(before, item);
    }
}

DEVICE void finish_tile(const operands* io, tile_t tile, index_t n, const pack_t* packs, IN_SHARED const tile_storage* shared, IN_SHARED sink_storage* line) {
    const carry_t carry = carry_of(shared->carry.value);
    FOR_EACH_ROW(row) {
        const uint first = kept_before(tile, row * THREADS, shared);
        const uint count = kept_before(tile, (row + 1) * THREADS, shared) - first;
        const uint live = live_items(tile, place_in(row));
        if (live > 0 && keeps_any(&packs[row]))
            line_up(&packs[row], live, carry_into(place_in(row), carry, shared).value, rank_of(carry.value) + first, line);
        block_barrier();
        NO_UNROLL for (uint i = thread_index(); i < count; i += THREADS)
            emit(io, line->before[i], line->payloads[i]);
        block_barrier();
    }
    if (thread_index() == 0 && tile.first + tile.count == n) emit_end(io, carry_into(live_packs(tile), carry, shared).value);
}
