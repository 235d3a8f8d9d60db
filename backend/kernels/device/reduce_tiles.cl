// Folds each tile, in order, into one total. One block per tile.
// Needs: an operator and a source.
#include "block/tile.cl"

KERNEL void reduce_tiles(index_t n, GLOBAL acc_t* totals, OPERANDS) {
    SHARED tile_storage shared;
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_tile(block_index(), n);

    pack_t packs[ROWS];
    load_tile(&io, tile, n, packs, &shared);
    fold_tile(tile, &shared);
    if (thread_index() == 0) totals[block_index()] = tile_total(tile, &shared);
}
