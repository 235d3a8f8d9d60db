// A scan by tiles. Each block loads a tile, scans it, and hands it to the sink, which asks for the carry.
// Needs: an operator, a source, a way of finding carries, and a sink with finish_tile().
#include "block/tile.cl"

KERNEL void scan_tiles(index_t n, GLOBAL const acc_t* summaries, uint summary_count, CARRY_PARAMETERS,
                       OPERANDS) {
    await_earlier_kernels();
    SHARED tile_storage shared;
    SHARED sink_storage sink;
    SHARED uint ticket;
    const operands io = BIND_OPERANDS;
    const carry_source carries = {summaries, summary_count, BIND_CARRY_PARAMETERS};
    const uint number = take_tile(&carries, &ticket);
    const tile_t tile = nth_tile(number, n);

    pack_t packs[ROWS];
    load_tile(&io, tile, n, packs, &shared);
    const carry_t in_warp = fold_tile(&io, tile, &shared);
    if (thread_index() == 0) offer_total(&io, &carries, number, tile_total(&io, tile, &shared));
    finish_tile(&io, &carries, number, n, packs, in_warp, &shared, &sink);
}
