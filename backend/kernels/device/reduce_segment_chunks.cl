// Folds the segments of each chunk of the merge path, one after another. One thread per chunk.
// Needs: an operator, value_source.cl, and what piece_sink.cl needs.
#include "parts/piece_sink.cl"
#include "thread/chunk.cl"

#define LANES 8
#define LONG_PIECE \
    ((COMMUTES ? 16 : 4) * PACK) // from here on, whole packs repay the steps to reach and to leave them

DEVICE acc_t extend_by_items(const operands* io, acc_t running, index_t begin, index_t end) {
    for (index_t i = begin; i < end; ++i)
        running = combine(io, running, load_value(io, i));
    return running;
}

// At least LANES items, under an operator that commutes. No step waits for the one before.
DEVICE acc_t fold_in_lanes(const operands* io, index_t next, index_t end) {
    acc_t lanes[LANES];
    UNROLLED_FOR (uint k = 0; k < LANES; ++k)
        lanes[k] = load_value(io, next + k);
    ROLLED_FOR (next += LANES; next + LANES <= end; next += LANES)
        UNROLLED_FOR (uint k = 0; k < LANES; ++k)
            lanes[k] = combine(io, lanes[k], load_value(io, next + k));
    UNROLLED_FOR (uint width = LANES / 2; width > 0; width /= 2)
        UNROLLED_FOR (uint k = 0; k < width; ++k)
            lanes[k] = combine(io, lanes[k], lanes[k + width]);
    return extend_by_items(io, lanes[0], next, end);
}

DEVICE carry_t fold_piece(const operands* io, segment_tile_t chunk, piece_t piece) {
    if (piece.begin == piece.end) return no_carry();
    const index_t end = chunk.window.first + piece.end;
    index_t next = chunk.window.first + piece.begin;
    const uint length = piece.end - piece.begin;
    if (COMMUTES && length >= LANES && length < LONG_PIECE) return carry_of(fold_in_lanes(io, next, end));

    acc_t running = load_value(io, next++);
    if (length >= LONG_PIECE) {
        const index_t aligned = (next + PACK - 1) / PACK * PACK;
        const tile_t packs = {aligned, (uint)(end - aligned) / PACK * PACK};
        acc_t through_stretch[STRETCHES];
        running =
            combine(io, extend_by_items(io, running, next, aligned), fold_chunk(io, packs, through_stretch));
        next = aligned + packs.count;
    }
    return carry_of(extend_by_items(io, running, next, end));
}

KERNEL void reduce_segment_chunks(SEGMENT_PARAMETERS, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const segment_tile_t chunk = OWN_SEGMENT_TILE;

    piece_t piece = {chunk.lead, chunk.lead};
    for (uint number = 0; number <= chunk.ends; ++number) {
        piece.begin = piece.end;
        piece.end = piece_end(&io, chunk, number);
        const carry_t fold = fold_piece(&io, chunk, piece);
        if (number > 0 && number < chunk.ends) {
            finish_segment(&io, chunk, number, fold);
        } else {
            if (number == 0) set_head_aside(&io, chunk, fold);
            if (number == chunk.ends) set_tail_aside(&io, chunk, fold);
        }
    }
}
