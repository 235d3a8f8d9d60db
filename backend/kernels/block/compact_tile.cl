// Finishes a folded tile for a compacting sink. The kept items are lined up in shared memory, so that
// adjacent threads write adjacent outputs. That needs no carry, so it fills the time in which the tiles
// before post theirs. The line holds about a third of a tile; a tile that keeps more takes several rounds.
// The whole block calls finish_tile.
// Needs: a compacting sink (run_total_sink.cl); a carry that always exists.
#include "block/tile.cl"

#define LINE_ITEMS ((ROWS + 2) / 3 * THREADS * PACK)

typedef struct {
    acc_t before[LINE_ITEMS]; // the fold of the tile's items before each kept one
    payload_t payloads[LINE_ITEMS];
    acc_t carry;
    bool keeps_first; // the tile's first item is kept, and has no such fold
} sink_storage;

DEVICE uint kept_by(carry_t fold) {
    return fold.exists ? (uint)count_of(fold.value) : 0;
}

// Puts those of the pack's kept items that belong there in a line that begins with the tile's `done`-th.
DEVICE void line_up(const operands* io, const pack_t* pack, uint live, carry_t before, uint done,
                    IN_SHARED sink_storage* line) {
    FOR_EACH_IN_PACK (k) {
        const acc_t item = item_of(pack, k);
        const uint position = kept_by(before) - done;
        if (count_of(item) != 0 && position < LINE_ITEMS) {
            line->before[position] = before.value;
            line->payloads[position] = payload_of(pack, k);
        }
        if (k + 1 < live) before = extend(io, before, item);
    }
}

// Later rounds load their packs again, from the cache: holding them would cost every tile registers.
DEVICE void line_up_again(const operands* io, tile_t tile, uint done, IN_SHARED const tile_storage* shared,
                          IN_SHARED sink_storage* line) {
    ROLLED_FOR (uint place = thread_index(); place < live_packs(tile); place += THREADS) {
        const carry_t before = before_pack(place, shared);
        if (count_of(shared->packs[place]) <= done || kept_by(before) >= done + LINE_ITEMS) continue;
        pack_t pack;
        fetch_pack(io, tile, place, live_items(tile, place), &pack);
        line_up(io, &pack, live_items(tile, place), before, done, line);
    }
}

DEVICE void emit_line(const operands* io, uint done, uint kept, IN_SHARED const sink_storage* line) {
    const acc_t carry = line->carry;
    const uint skipped = done == 0 && line->keeps_first;
    if (skipped && thread_index() == 0) emit(io, carry, line->payloads[0]);
    for (uint i = skipped + thread_index(); i < live_among(done, LINE_ITEMS, kept); i += THREADS)
        emit(io, combine(io, carry, line->before[i]), line->payloads[i]);
}

DEVICE void finish_tile(const operands* io, const carry_source* carries, uint number, index_t n,
                        const pack_t* packs, carry_t in_warp, IN_SHARED tile_storage* shared,
                        IN_SHARED sink_storage* line) {
    const tile_t tile = nth_tile(number, n);
    const acc_t total = tile_total(io, tile, shared);
    const uint kept = (uint)count_of(total);
    const bool is_last = number + 1 == block_count();
#if CAN_RETURN_BEFORE_BARRIER
    if (kept == 0 && !is_last && can_skip_carry(number)) return;
#endif

    if (thread_index() == 0) line->keeps_first = count_of(item_of(&packs[0], 0)) != 0;
    scan_tile(io, tile, in_warp, shared);

    FOR_EACH_ROW (row) {
        const uint live = live_items(tile, place_in(row));
        if (live > 0 && keeps_any(&packs[row]))
            line_up(io, &packs[row], live, before_pack(place_in(row), shared), 0, line);
    }
    if (thread_index() < WARP) {
        const acc_t carry = find_carry(io, carries, number, total).value;
        if (thread_index() == 0) line->carry = carry;
        if (thread_index() == 0 && is_last) emit_end(io, combine(io, carry, total));
    }
    block_barrier();
    emit_line(io, 0, kept, line);

    ROLLED_FOR (uint done = LINE_ITEMS; done < kept; done += LINE_ITEMS) {
        block_barrier();
        line_up_again(io, tile, done, shared, line);
        block_barrier();
        emit_line(io, done, kept, line);
    }
}
