// Folds and scans a tile. Items stay in the registers of the thread that loaded them; only the total of each
// pack crosses shared memory, where every thread takes ROWS adjacent totals. ROWS is odd, so that those reads
// meet no bank conflicts.
//
// The whole block calls these, in this order: load_tile, fold_tile, then tile_total or scan_tile.
#include "block/prefetch_tile.cl"
#include "thread/fold.cl"
#include "warp/scan.cl"

typedef struct {
    acc_t packs[TILE_PACKS];     // each pack's total; after scan_tile, the fold of the tile through it
    acc_t warps[THREADS / WARP]; // the total of the packs that each warp took
    warp_scan_storage scan;
} tile_storage;

// Threads take the packs of a row in turn, so that a warp's loads are contiguous.
DEVICE uint place_in(uint row) {
    return row * THREADS + thread_index();
}

DEVICE void fold_packs(const operands* io, tile_t tile, pack_t* packs, IN_SHARED tile_storage* shared) {
    FOR_EACH_ROW (row) {
        const uint live = live_items(tile, place_in(row));
        if (live == 0) continue;
        settle_pack(io, tile, place_in(row), live, &packs[row]);
        shared->packs[place_in(row)] = fold_pack(io, &packs[row], live);
    }
}

DEVICE void load_tile(const operands* io, tile_t tile, index_t n, pack_t* packs,
                      IN_SHARED tile_storage* shared) {
    if (tile.count == TILE_ITEMS) {
        FOR_EACH_ROW (row)
            load_pack(io, tile, place_in(row), &packs[row]);
        prefetch_ahead(io, tile, n);
        fold_packs(io, as_full(tile), packs, shared);
    } else {
        FOR_EACH_ROW (row)
            load_partial_pack(io, tile, place_in(row), &packs[row]);
        fold_packs(io, tile, packs, shared);
    }
    block_barrier();
}

// How many adjacent totals this thread takes.
DEVICE uint own_totals(tile_t tile) {
    return live_among(thread_index() * ROWS, ROWS, live_packs(tile));
}

// Returns the fold of the totals that the earlier lanes of this thread's warp took.
DEVICE carry_t fold_tile(const operands* io, tile_t tile, IN_SHARED tile_storage* shared) {
    IN_SHARED const acc_t* own = shared->packs + thread_index() * ROWS;
    acc_t total = no_carry().value;
    if (own_totals(tile) > 0) total = own[0];
    UNROLLED_FOR (uint i = 1; i < ROWS; ++i)
        if (i < own_totals(tile)) total = combine(io, total, own[i]);

    const uint warp = thread_index() / WARP;
    const uint live_lanes = live_among(warp * WARP, WARP, (live_packs(tile) + ROWS - 1) / ROWS);
    const carry_t before = warp_scan(io, &total, live_lanes, &shared->scan);
    if (thread_index() % WARP + 1 == live_lanes) shared->warps[warp] = total;
    block_barrier();
    return before;
}

DEVICE carry_t fold_warps(const operands* io, uint count, IN_SHARED const tile_storage* shared) {
    carry_t fold = no_carry();
    UNROLLED_FOR (uint warp = 0; warp < THREADS / WARP; ++warp)
        if (warp < count) fold = extend(io, fold, shared->warps[warp]);
    return fold;
}

// Any thread may call this one alone.
DEVICE acc_t tile_total(const operands* io, tile_t tile, IN_SHARED const tile_storage* shared) {
    return fold_warps(io, (live_packs(tile) + WARP * ROWS - 1) / (WARP * ROWS), shared).value;
}

// `in_warp` is what fold_tile returned.
DEVICE void scan_tile(const operands* io, tile_t tile, carry_t in_warp, IN_SHARED tile_storage* shared) {
    if (own_totals(tile) > 0) {
        IN_SHARED acc_t* own = shared->packs + thread_index() * ROWS;
        carry_t running = join(io, fold_warps(io, thread_index() / WARP, shared), in_warp);
        running.exists = thread_index() > 0;
        UNROLLED_FOR (uint i = 0; i < ROWS; ++i) {
            if (i >= own_totals(tile)) continue;
            running = extend(io, running, own[i]);
            own[i] = running.value;
        }
    }
    block_barrier();
}

// After scan_tile: the fold of the tile's items before the pack at `place`.
DEVICE carry_t before_pack(uint place, IN_SHARED const tile_storage* shared) {
    carry_t before = no_carry();
    before.exists = place > 0;
    if (place > 0) before.value = shared->packs[place - 1];
    return before;
}
