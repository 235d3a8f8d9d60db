// Folds each chunk into one total. One thread per chunk.
//
// If GATHERS, the threads post their totals, and whichever ends last folds them all into totals[0], which
// saves a launch. Needs: an operator and a source.
#include "thread/chunk.cl"
#if GATHERS
#include "thread/status_board.cl"
#include "thread/ticket.cl"

#define SPAN 64 // totals are folded in spans, which bounds the rounding of floats

DEVICE acc_t gather_totals(const operands* io, board_t board) {
    carry_t all = no_carry();
    ROLLED_FOR (uint first = 0; first < block_count(); first += SPAN) {
        carry_t span = no_carry();
        ROLLED_FOR (uint chunk = first; chunk < min(first + SPAN, block_count()); ++chunk)
            span = extend(io, span, take_post(board, chunk));
        all = extend(io, all, span.value);
    }
    return all.value;
}
#endif

KERNEL void reduce_chunks(index_t n, GLOBAL acc_t* totals, GLOBAL ulong* status, index_t chunk_items,
                          OPERANDS) {
    const operands io = BIND_OPERANDS;
    acc_t through_stretch[STRETCHES];
    const acc_t total = fold_chunk(&io, nth_chunk(block_index(), chunk_items, n), through_stretch);
#if GATHERS
    const board_t board = {status, 0};
    post(board, block_index(), POSTED_TOTAL, total);
    if (draw_ticket(ticket_counter(board), block_count()) + 1 == block_count())
        *totals = gather_totals(&io, board);
#else
    totals[block_index()] = total;
#endif
}
