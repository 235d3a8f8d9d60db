// Folds each tile, in order, into one total. One block per tile.
//
// If GATHERS, the blocks post their totals, and the last one folds them all into totals[0], which saves a
// launch. There are then at most a few tiles for each of its threads.
// Needs: an operator and a source.
#include "block/tile.cl"
#if GATHERS
#include "block/start_order.cl"
#include "thread/status_board.cl"

// The whole block calls it after fold_tile. Each total, or each few adjacent ones, take the place of a
// pack's.
DEVICE void gather_totals(const operands* io, board_t board, uint number, tile_t tile, GLOBAL acc_t* result,
                          IN_SHARED tile_storage* shared) {
#if CAN_RETURN_BEFORE_BARRIER
    if (block_count() == 1) {
        if (thread_index() == 0) *result = tile_total(io, tile, shared);
        return;
    }
#endif
    if (thread_index() == 0) post(board, number, POSTED_TOTAL, tile_total(io, tile, shared));
    const uint few = (block_count() + TILE_PACKS - 1) / TILE_PACKS;
    const uint count = number + 1 == block_count() ? (block_count() + few - 1) / few : 0;
#if CAN_RETURN_BEFORE_BARRIER
    if (count == 0) return;
#endif
    block_barrier();
    ROLLED_FOR (uint place = thread_index(); place < count; place += THREADS) {
        acc_t total = take_post(board, place * few);
        ROLLED_FOR (uint next = place * few + 1; next < min((place + 1) * few, block_count()); ++next)
            total = combine(io, total, take_post(board, next));
        shared->packs[place] = total;
    }
    block_barrier();

    const tile_t totals = {0, count * PACK};
    fold_tile(io, totals, shared);
    if (thread_index() == 0 && count > 0) *result = tile_total(io, totals, shared);
}
#endif

KERNEL void reduce_tiles(index_t n, GLOBAL acc_t* totals, GLOBAL ulong* status, OPERANDS) {
    await_earlier_kernels();
    SHARED tile_storage shared;
    const operands io = BIND_OPERANDS;
#if GATHERS
    SHARED uint ticket;
    const board_t board = {status, 0};
    const uint number = start_order(ticket_counter(board), &ticket);
#else
    const uint number = block_index();
#endif
    const tile_t tile = nth_tile(number, n);

    pack_t packs[ROWS];
    load_tile(&io, tile, n, packs, &shared);
    fold_tile(&io, tile, &shared);
#if GATHERS
    gather_totals(&io, board, number, tile, totals, &shared);
#else
    if (thread_index() == 0) totals[number] = tile_total(&io, tile, &shared);
#endif
}
