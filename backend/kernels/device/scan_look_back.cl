// A scan in one pass. Each block loads a tile, posts its total, gets its carry from the totals of the tiles
// before it, and hands its items to the sink. It relies on a block that has started continuing to run.
// Needs: an operator, a source, and a sink with needs_carry() and finish_tile().
#include "block/tile.cl"
#include "warp/look_back.cl"

KERNEL void scan_look_back(index_t n, GLOBAL const acc_t* summaries, uint summary_count, GLOBAL ulong* status, uint epoch, OPERANDS) {
    SHARED tile_storage shared;
    SHARED sink_storage sink;
    const operands io = BIND_OPERANDS;
    const board_t board = {status, epoch};


    // Tiles are numbered in the order in which their blocks start, so every tile that one waits for is running.
    SHARED uint ticket;
    if (thread_index() == 0) ticket = draw_ticket(board, block_count());
    block_barrier();
    const uint number = ticket;

    const tile_t tile = nth_tile(number, n);

    pack_t packs[ROWS];
    load_tile(&io, tile, n, packs, &shared);
    const carry_t in_warp = fold_tile(tile, &shared);

    carry_t carry = no_carry();
    if (thread_index() < WARP) {
        // The first tile posts the partition's carry as part of its own total.
        if (number == 0) carry = initial_carry(&io, summaries, summary_count);
        const acc_t total = after(carry, tile_total(tile, &shared));
        if (needs_carry(tile, n, total) || ends_span(number)) carry = join(carry, look_back(board, number, block_count(), total));
        else if (thread_index() == 0) post(board, number, POSTED_TOTAL, total);
    }
    scan_tile(tile, in_warp, carry, &shared);
    finish_tile(&io, tile, n, packs, &shared, &sink);
}
