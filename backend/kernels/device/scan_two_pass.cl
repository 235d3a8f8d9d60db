// The second pass of a scan whose blocks never wait for each other. `through_tile` holds the fold of everything
// through each tile, from a reduce pass and a scan of its totals.
// Needs: an operator, a source, and a sink with finish_tile().
#include "block/tile.cl"

KERNEL void scan_two_pass(index_t n, GLOBAL const acc_t* summaries, uint summary_count, GLOBAL const acc_t* through_tile, OPERANDS) {
    SHARED tile_storage shared;
    SHARED sink_storage sink;
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_tile(block_index(), n);

    pack_t packs[ROWS];
    load_tile(&io, tile, n, packs, &shared);
    const carry_t in_warp = fold_tile(tile, &shared);

    carry_t carry = no_carry();
    if (thread_index() == 0)
        carry = block_index() == 0 ? initial_carry(&io, summaries, summary_count) : carry_of(through_tile[block_index() - 1]);
    scan_tile(tile, in_warp, carry, &shared);
    finish_tile(&io, tile, n, packs, &shared, &sink);
}
