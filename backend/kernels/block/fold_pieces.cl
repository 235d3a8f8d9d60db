// Folds every piece of a tile, at a cost that does not depend on their lengths. Items cross shared memory, so
// that each thread gets a strip of adjacent ones, and a word whose bits say which of them start a piece. A
// scan that restarts at those bits leaves each piece's fold in the place of its last item. Positions outside
// the tile count as pieces of one item, so the operator never meets them and needs no bounds checks.
//
// The whole block calls stage_pieces and then scan_pieces; after that, any thread may call piece_fold.
// Needs: an operator and value_source.cl.
#include "thread/segment_tile.cl"
#include "warp/run_scan.cl"

#define STRIP (ROWS * PACK) // under 32; ROWS is odd, so that strips meet no bank conflicts
#define BATCH 4             // pieces whose offsets a thread loads at once

typedef struct {
    union {
        acc_t items[TILE_ITEMS];
        word16_t alignment;
    } staged;
    uint starts[THREADS];
    piece_t head;
    piece_t tail;
    acc_t warps[THREADS / WARP]; // each warp's fold since its last start
    uint warp_starts[THREADS / WARP];
    warp_run_storage scan;
} piece_storage;

// Inner pieces `first`, `first` + THREADS... The last is repeated, so that the loads need no branch.
DEVICE void load_batch(const operands* io, segment_tile_t tile, uint first, piece_t* pieces) {
    UNROLLED_FOR (uint b = 0; b < BATCH; ++b) {
        const uint number = min(first + b * THREADS, tile.ends - 1);
        pieces[b].begin = boundary(io, tile, number);
        pieces[b].end = boundary(io, tile, number + 1);
    }
}

// Of all threads, the last is the least likely to have inner pieces.
DEVICE bool takes_head_and_tail(void) {
    return thread_index() == THREADS - 1;
}

// The bits of this thread's strip that lie below a position.
DEVICE uint strip_below(uint position) {
    return (1u << live_among(thread_index() * STRIP, STRIP, position)) - 1;
}

DEVICE uint strip_in_tile(segment_tile_t tile) {
    return strip_below(tile.window.count) & ~strip_below(tile.lead);
}

// No two pieces that have items begin at one position, so adding sets the bit.
DEVICE void mark_start(piece_t piece, IN_SHARED piece_storage* shared) {
    if (piece.begin < piece.end)
        atomic_add_shared(&shared->starts[piece.begin / STRIP], 1u << piece.begin % STRIP);
}

DEVICE void mark_starts(const operands* io, segment_tile_t tile, IN_SHARED piece_storage* shared) {
    ROLLED_FOR (uint first = 1 + thread_index(); first < tile.ends; first += BATCH * THREADS) {
        piece_t pieces[BATCH];
        load_batch(io, tile, first, pieces);
        UNROLLED_FOR (uint b = 0; b < BATCH; ++b)
            if (first + b * THREADS < tile.ends) mark_start(pieces[b], shared);
    }
    if (takes_head_and_tail()) {
        piece_t head = {tile.lead, tile.window.count};
        piece_t tail = head;
        if (tile.ends > 0) {
            head.end = boundary(io, tile, 1);
            tail.begin = boundary(io, tile, tile.ends);
            mark_start(tail, shared);
        }
        mark_start(head, shared);
        shared->head = head;
        shared->tail = tail;
    }
}

// The offsets are read while the items are on their way. Rows beyond the tile repeat its last pack, so that
// the loads need no branch.
DEVICE void stage_whole_packs(const operands* io, segment_tile_t tile, index_t n,
                              IN_SHARED piece_storage* shared) {
    pack_t packs[ROWS];
    FOR_EACH_ROW (row)
        load_pack(io, tile.window, min(row * THREADS + thread_index(), live_packs(tile.window) - 1),
                  &packs[row]);

    const index_t ahead = tile.window.first + (index_t)PREFETCH_TILES * TILE_ITEMS;
    if (PREFETCH_TILES > 0 && ahead + TILE_ITEMS <= n) prefetch_inputs(io, ahead, TILE_ITEMS);
    mark_starts(io, tile, shared);

    FOR_EACH_ROW (row)
        FOR_EACH_IN_PACK (k)
            shared->staged.items[(row * THREADS + thread_index()) * PACK + k] = item_of(&packs[row], k);
}

DEVICE void stage_pieces(const operands* io, segment_tile_t tile, index_t n,
                         IN_SHARED piece_storage* shared) {
    shared->starts[thread_index()] = strip_in_tile(tile) ^ ((1u << STRIP) - 1);
    block_barrier();

    if (has_items(tile) && pack_start(tile.window, live_packs(tile.window)) <= n) {
        stage_whole_packs(io, tile, n, shared);
    } else {
        mark_starts(io, tile, shared);
        ROLLED_FOR (uint i = tile.lead + thread_index(); i < tile.window.count; i += THREADS)
            shared->staged.items[i] = load_value(io, tile.window.first + i);
    }
    block_barrier();
}

DEVICE acc_t restart_or_combine(const operands* io, uint restarts, acc_t running, acc_t next) {
    if (!restarts) next = combine(io, running, next);
    return next;
}

// The fold of the strip since its last start.
DEVICE acc_t fold_strip(const operands* io, IN_SHARED const acc_t* strip, uint starts) {
    acc_t running = strip[0];
    UNROLLED_FOR (uint k = 1; k < STRIP; ++k)
        running = restart_or_combine(io, starts & 1u << k, running, strip[k]);
    return running;
}

DEVICE void scan_strip(const operands* io, IN_SHARED acc_t* strip, uint starts, acc_t running) {
    FOR_EACH_ROW (row) {
        acc_t through[PACK];
        FOR_EACH_IN_PACK (k)
            through[k] = running =
                restart_or_combine(io, starts & 1u << (row * PACK + k), running, strip[row * PACK + k]);
        FOR_EACH_IN_PACK (k)
            strip[row * PACK + k] = through[k];
    }
}

// The fold of the earlier warps since their last start. The first warp always has one.
DEVICE carry_t before_warp(const operands* io, IN_SHARED const piece_storage* shared) {
    acc_t running = shared->warps[0];
    UNROLLED_FOR (uint warp = 1; warp < THREADS / WARP; ++warp)
        if (warp < thread_index() / WARP)
            running = restart_or_combine(io, shared->warp_starts[warp], running, shared->warps[warp]);
    return carry_of(running);
}

DEVICE bool strip_ends_piece(IN_SHARED const piece_storage* shared) {
    const uint thread = thread_index();
    return shared->starts[thread] > 1 || thread == THREADS - 1 || (shared->starts[thread + 1] & 1) != 0;
}

// Only strips in which a piece ends are scanned, so long segments cost what a plain reduction does.
DEVICE void scan_pieces(const operands* io, segment_tile_t tile, IN_SHARED piece_storage* shared) {
    IN_SHARED acc_t* strip = shared->staged.items + thread_index() * STRIP;
    const uint starts = shared->starts[thread_index()];
    const uint lane = thread_index() % WARP;
    const bool is_live = strip_in_tile(tile) != 0;

    acc_t total = no_carry().value;
    if (is_live) total = fold_strip(io, strip, starts);
    uint starting_lanes;
    carry_t before = warp_run_scan(io, &total, starts != 0, &starting_lanes, &shared->scan);
    if (lane == WARP - 1) {
        shared->warps[thread_index() / WARP] = total;
        shared->warp_starts[thread_index() / WARP] = starting_lanes;
    }
    block_barrier();

    if (is_live && strip_ends_piece(shared)) {
        const bool reaches_earlier_warps = (starts & 1) == 0 && (starting_lanes & ((1u << lane) - 1)) == 0;
        if (reaches_earlier_warps) before = join(io, before_warp(io, shared), before);
        scan_strip(io, strip, starts, before.value);
    }
    block_barrier();
}

DEVICE carry_t piece_fold(piece_t piece, IN_SHARED const piece_storage* shared) {
    carry_t fold = no_carry();
    if (piece.begin < piece.end) fold = carry_of(shared->staged.items[piece.end - 1]);
    return fold;
}
