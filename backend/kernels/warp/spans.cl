// How look-back uses the status board. Tiles form spans of one warp's width. Entries [0, tiles) belong to the
// tiles, and the spans' follow.
#include "thread/status_board.cl"
#include "warp/scan.cl"

DEVICE uint span_entry(uint span, uint tiles) {
    return tiles + span;
}

// Such a tile posts for its span, so it looks back even if it needs no carry itself.
DEVICE bool ends_span(uint tile) {
    return tile % WARP == WARP - 1;
}
