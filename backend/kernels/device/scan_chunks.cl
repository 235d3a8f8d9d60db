// A scan for CPUs that reads memory once. Each worker draws a chunk that fits its cache, folds it and posts
// the total; adds the totals posted since its last chunk to its own running carry; and finishes the chunk.
// Every worker folds the totals in the same order, through one copy of the operator, so the bits do not
// depend on who took which chunk.
//
// The system may put a worker to sleep at any time. After `patience` polls for its total, another folds that
// chunk too. A scan in place must not, since the owner may wake and overwrite it: there `patience` is 0, for
// ever. Both run one copy of begin_chunk(), for the reason that join_alike.cl gives.
//
// Needs: an operator, a source, and a sink with begin_chunk() and finish_chunk().
#include "thread/chunk.cl"
#include "thread/join_alike.cl"
#include "thread/status_board.cl"
#include "thread/ticket.cl"

#define SPAN 32 // totals are folded in spans, which bounds the rounding of floats

// The fold of the chunks before `next`.
typedef struct {
    WORD_BEFORE(carry_t, next);
    carry_t spans;
    carry_t open_span;
} history_t;

// Returns false if it tires of waiting for the total of `history->next`.
DEVICE bool catch_up(const operands* io, history_t* history, board_t board, uint chunk, uint patience) {
    while (history->next < chunk) {
        acc_t total;
        for (uint polls = 1; peek(board, history->next, &total) == POSTED_NOTHING; ++polls)
            if (polls == patience && patience != 0) return false;

        history->open_span = join_alike(io, history->open_span, carry_of(total));
        if (++history->next % SPAN != 0) continue;
        history->spans = join_alike(io, history->spans, history->open_span);
        history->open_span = no_carry();
    }
    return true;
}

KERNEL void scan_chunks(index_t n, GLOBAL const acc_t* summaries, uint summary_count, GLOBAL ulong* status,
                        uint epoch, uint patience, OPERANDS) {
    typedef chunk_state two_states[2]; // of the worker's own chunk, and of one that it folds for another
    CHUNK_MEMORY(two_states, states);
    const operands io = BIND_OPERANDS;
    const board_t board = {status, epoch};
    const uint chunks = (n + TILE_ITEMS - 1) / TILE_ITEMS;

    history_t history = {0, initial_carry(&io, summaries, summary_count), no_carry()};
    ROLLED_FOR (uint own; (own = draw_ticket(ticket_counter(board), chunks + block_count())) < chunks;) {
        ROLLED_FOR (uint folded = own; true; folded = history.next) {
            post(board, folded, POSTED_TOTAL, begin_chunk(&io, nth_tile(folded, n), &states[folded != own]));
            if (catch_up(&io, &history, board, own, patience)) break;
        }

        const tile_t chunk = nth_tile(own, n);
        const index_t ahead = chunk.first + (index_t)PREFETCH_TILES * TILE_ITEMS;
        finish_chunk(&io, chunk, n, ahead + TILE_ITEMS <= n ? ahead : chunk.first, &states[0],
                     join_alike(&io, history.spans, history.open_span));
    }
}
