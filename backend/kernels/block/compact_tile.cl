// Finishes a scanned tile for a compacting sink. The kept items are lined up in shared memory, so that adjacent
// threads write adjacent outputs. The line holds about a third of a tile; a tile that keeps more takes several
// rounds. The whole block calls finish_tile.
// Needs: a compacting sink (run_total_sink.cl); a carry that always exists.
#include "block/tile.cl"

#define LINE_ITEMS ((ROWS + 2) / 3 * THREADS * PACK)

typedef struct {
    acc_t before[LINE_ITEMS];
    payload_t payloads[LINE_ITEMS];
} sink_storage;

// A tile that keeps nothing writes nothing, unless it is the last.
DEVICE bool needs_carry(tile_t tile, index_t n, acc_t total) {
    return rank_of(total) != 0 || tile.first + tile.count == n;
}

// Puts those of the pack's kept items that belong there in a line that begins with `first_rank`.
DEVICE void line_up(const pack_t* pack, uint live, acc_t before, rank_t first_rank, IN_SHARED sink_storage* line) {
    FOR_EACH_IN_PACK(k) {
        const acc_t item = item_of(pack, k);
        const uint position = (uint)(rank_of(before) - first_rank);
        if (rank_of(item) != 0 && position < LINE_ITEMS) {
            line->before[position] = before;
            line->payloads[position] = payload_of(pack, k);
        }
        if (k + 1 < live) before = combine(before, item);
    }
}

DEVICE void finish_tile(const operands* io, tile_t tile, index_t n, const pack_t* packs, IN_SHARED const tile_storage* shared, IN_SHARED sink_storage* line) {
    const carry_t carry = carry_of(shared->carry.value);
    const uint kept = (uint)rank_of(shared->packs[live_packs(tile) - 1]);

    NO_UNROLL for (uint done = 0; done < kept; done += LINE_ITEMS) {
        FOR_EACH_ROW(row) {
            const uint live = live_items(tile, place_in(row));
            if (live > 0 && keeps_any(&packs[row]))
                line_up(&packs[row], live, carry_into(place_in(row), carry, shared).value, rank_of(carry.value) + done, line);
        }
        block_barrier();
        for (uint i = thread_index(); i < live_among(done, LINE_ITEMS, kept); i += THREADS)
            emit(io, line->before[i], line->payloads[i]);
        block_barrier();
    }
    if (thread_index() == 0 && tile.first + tile.count == n) emit_end(io, carry_into(live_packs(tile), carry, shared).value);
}
