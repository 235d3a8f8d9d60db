// A tile of the merge path, which algorithms/segments/segments.hpp describes. The ends of segments divide its
// items into pieces, one more than there are ends: the head continues the tile before, and the tail is left
// open. The inner pieces between them are whole segments. Needs: load_offset(); TILE_STEPS; ALIGNMENT, in
// items.
#include "thread/offset_check.cl"

#define SEGMENT_PARAMETERS \
    index_t n, index_t segments, GLOBAL const index_t *cuts, GLOBAL const findings_t *found
#define OWN_SEGMENT_TILE nth_segment_tile(block_index(), n + segments, cuts, found)

typedef struct {
    tile_t window; // the items, preceded by as many of the tile before as make wide loads aligned
    uint lead;     // how many those are
    index_t first_segment;
    uint ends;
} segment_tile_t;

// Positions in the window.
typedef struct {
    uint begin;
    uint end;
} piece_t;

// If the offsets were refused, the cuts mean nothing, and every tile is empty.
DEVICE segment_tile_t nth_segment_tile(uint number, index_t steps, GLOBAL const index_t* cuts,
                                       GLOBAL const findings_t* found) {
    const index_t first_step = (index_t)number * TILE_STEPS;
    const index_t first_segment = cuts[number];
    const uint ends = cuts[number + 1] - first_segment;
    const uint items = (steps - first_step < TILE_STEPS ? (uint)(steps - first_step) : TILE_STEPS) - ends;
    const index_t first_item = first_step - first_segment;
    const uint lead = first_item % ALIGNMENT;

    segment_tile_t tile = {{first_item - lead, lead + items}, lead, first_segment, ends};
    if (found->refused) tile.window.count = tile.lead = tile.ends = 0;
    return tile;
}

DEVICE bool has_items(segment_tile_t tile) {
    return tile.window.count > tile.lead;
}

// Where the piece of that number begins, if it is not the head.
DEVICE uint boundary(const operands* io, segment_tile_t tile, uint number) {
    return (uint)load_offset(io, tile.first_segment + number) - (uint)tile.window.first;
}

DEVICE uint piece_end(const operands* io, segment_tile_t tile, uint number) {
    return number < tile.ends ? boundary(io, tile, number + 1) : tile.window.count;
}
