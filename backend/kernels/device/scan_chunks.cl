// A scan for CPUs that reads memory once. Each worker draws a chunk that fits its cache, folds it and posts the
// total; adds the totals posted since its last chunk to its own running carry; and finishes the chunk. Every
// worker folds the totals in the same order, so the bits do not depend on who took which chunk.
// Needs: an operator, a source, and a sink with begin_chunk() and finish_chunk().
#include "thread/chunk.cl"
#include "thread/status_board.cl"

#define SPAN 32 // totals are folded in spans, which bounds the rounding of floats

// The fold of the chunks before `next`.
typedef struct {
    uint next;
    carry_t spans;
    carry_t open_span;
} history_t;

DEVICE carry_t catch_up(history_t* history, board_t board, uint chunk) {
    while (history->next < chunk) {
        history->open_span = extend(history->open_span, await_post(board, history->next));
        if (++history->next % SPAN != 0) continue;
        history->spans = join(history->spans, history->open_span);
        history->open_span = no_carry();
    }
    return join(history->spans, history->open_span);
}

KERNEL void scan_chunks(index_t n, GLOBAL const acc_t* summaries, uint summary_count, GLOBAL ulong* status, uint epoch, OPERANDS) {
    CHUNK_MEMORY chunk_state state;
    const operands io = BIND_OPERANDS;
    const board_t board = {status, epoch};
    const uint chunks = (n + TILE_ITEMS - 1) / TILE_ITEMS;

    history_t history = {0, initial_carry(&io, summaries, summary_count), no_carry()};
    for (uint number; (number = draw_ticket(board, chunks + block_count())) < chunks;) {
        const tile_t chunk = nth_tile(number, n);
        post(board, number, POSTED_TOTAL, begin_chunk(&io, chunk, &state));
        const index_t ahead = chunk.first + (index_t)PREFETCH_TILES * TILE_ITEMS;
        finish_chunk(&io, chunk, n, ahead + TILE_ITEMS <= n ? ahead : chunk.first, &state, catch_up(&history, board, number));
    }
}
