// The sink of a selection. A tile's kept items are lined up in shared memory, which needs no carry, and the
// line is later copied out whole. If APPENDS_REJECTED, the others fill the line backwards from its end, and
// go after the `room` items that the partition keeps.
//
//   line_up      puts a pack's items in the line
//   emit_line    writes the line, given the carry; the whole block calls it
//
// Needs: a source with payload_t and payload_of(), whose packs have bit k of `kept` set if item k is live and
//        kept; store_output(); the hooks that algorithms/fold/compaction.hpp lists.
typedef struct {
    payload_t items[TILE_ITEMS];
} line_t;

// `position` is the number of items that the tile keeps before the pack at `place`.
DEVICE void line_up(const operands* io, const pack_t* pack, uint place, uint live, uint position,
                    IN_SHARED line_t* line) {
    FOR_EACH_IN_PACK (k) {
        const uint is_kept = item_of(pack, k);
#if APPENDS_REJECTED
        const uint rejected = place * PACK + k - position;
        if (k < live) line->items[is_kept ? position : TILE_ITEMS - 1 - rejected] = payload_of(pack, k);
#else
        // A lone thread writes every item, and overwrites those not kept: there is no branch to mispredict.
        if (THREADS == 1 || is_kept) line->items[position] = payload_of(pack, k);
#endif
        position += is_kept;
    }
}

// The first of the items from `start` on that this thread writes. Warps then begin on cache lines.
DEVICE uint first_to_write(index_t start) {
    return (thread_index() + THREADS - (uint)start % 32 % THREADS) % THREADS;
}

DEVICE void emit_line(const operands* io, tile_t tile, index_t n, acc_t carry, uint kept,
                      IN_SHARED const line_t* line) {
    const index_t start = carry - load_first_kept(io, 0);
    const index_t room = load_room(io, 0);
    const uint fitting = start >= room ? 0 : min(room - start, (index_t)kept);
    for (uint i = first_to_write(start); i < fitting; i += THREADS)
        store_output(io, start + i, line->items[i]);

#if APPENDS_REJECTED
    const index_t rest = room + tile.first - start;
    for (uint i = first_to_write(rest); i < tile.count - kept; i += THREADS)
        store_output(io, rest + i, line->items[TILE_ITEMS - 1 - i]);
#endif
    if (thread_index() == 0 && tile.first + tile.count == n && load_is_last(io, 0))
        store_kept_count(io, 0, carry + kept);
}
