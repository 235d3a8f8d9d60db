// Folds the segments of each tile of the merge path. One block per tile.
// Needs: an operator, value_source.cl, and what piece_sink.cl needs.
#include "block/fold_pieces.cl"
#include "parts/piece_sink.cl"

KERNEL void reduce_segment_tiles(SEGMENT_PARAMETERS, OPERANDS) {
    await_earlier_kernels();
    SHARED piece_storage shared;
    const operands io = BIND_OPERANDS;
    const segment_tile_t tile = OWN_SEGMENT_TILE;
    if (PREFETCH_TILES > 0 && block_index() + PREFETCH_TILES < block_count())
        prefetch_bytes(cuts + block_index() + PREFETCH_TILES, sizeof(index_t));

    stage_pieces(&io, tile, n, &shared);
    scan_pieces(&io, tile, &shared);

    ROLLED_FOR (uint first = 1 + thread_index(); first < tile.ends; first += BATCH * THREADS) {
        piece_t pieces[BATCH];
        load_batch(&io, tile, first, pieces);
        UNROLLED_FOR (uint b = 0; b < BATCH; ++b)
            if (first + b * THREADS < tile.ends)
                finish_segment(&io, tile, first + b * THREADS, piece_fold(pieces[b], &shared));
    }
    if (takes_head_and_tail()) {
        set_head_aside(&io, tile, piece_fold(shared.head, &shared));
        set_tail_aside(&io, tile, piece_fold(shared.tail, &shared));
    }
}
