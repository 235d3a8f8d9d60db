// Takes the fold of each piece of a tile. An inner piece is a finished segment; the head and the tail are set
// aside to be patched.
// Needs: head_t, tail_t, store_head(), store_tail(), store_total(), load_segment_init().
#include "thread/fold.cl"
#include "thread/segment_tile.cl"

DEVICE acc_t from_init(const operands* io, carry_t fold) {
    return join(io, carry_of(load_segment_init(io, 0)), fold).value;
}

DEVICE void set_head_aside(const operands* io, segment_tile_t tile, carry_t fold) {
    head_t head;
    head.segment = tile.first_segment;
    head.ends_segment = tile.ends > 0;
    head.has_items = fold.exists;
    head.value = fold.value;
    store_head(io, block_index(), head);
}

// A tail that starts a segment takes in init, so that no tail is empty.
DEVICE void set_tail_aside(const operands* io, segment_tile_t tile, carry_t fold) {
    tail_t tail;
    tail.runs = tile.ends > 0;
    tail.value = fold.value;
    if (tail.runs) tail.value = from_init(io, fold);
    store_tail(io, block_index(), tail);
}

DEVICE void finish_segment(const operands* io, segment_tile_t tile, uint number, carry_t fold) {
    store_total(io, tile.first_segment + number, from_init(io, fold));
}
