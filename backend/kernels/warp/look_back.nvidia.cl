// Decoupled look-back (Merrill and Garland, 2016), in an order that does not depend on timing.
//
// Tiles form spans of 32. Each tile posts its total, and folds those of its span before it with a fixed tree.
// The last tile of a span posts the span's total, and later the prefix through the span. Spans are folded
// strictly left to right, so starting from any posted prefix gives the same bits as starting from the first.
#include "warp/spans.cl"

// What a lane has seen of the span that it watches: lane i watches the one 32 - i before this tile's.
typedef struct {
    uint status;
    acc_t fold;
} sighting;

DEVICE sighting watch_span(board_t board, uint span, uint tiles) {
    sighting seen = {POSTED_NOTHING};
    if (span + thread_index() >= WARP)
        seen.status = peek(board, span_slot(span + thread_index() - WARP, tiles), &seen.fold);
    return seen;
}

// Waits until some span has a prefix and all after it have totals.
DEVICE acc_t fold_earlier_spans(board_t board, uint span, uint tiles, sighting seen) {
    uint start;
    for (;;) {
        const uint prefixes = warp_vote(seen.status == POSTED_PREFIX);
        const uint missing = warp_vote(seen.status == POSTED_NOTHING);
        start = 31 - clz(prefixes);
        if (prefixes > missing) break;      // the sets are disjoint, so the larger number has the later lane
        asm volatile("nanosleep.u32 200;"); // every waiting block polls the same few cache lines
        seen = watch_span(board, span, tiles);
    }
    acc_t fold = from_lane(seen.fold, start);
    for (uint next = start + 1; next < WARP; ++next)
        fold = combine(fold, from_lane(seen.fold, next));
    return fold;
}

// Returns the fold of the tiles before this one, which has posted its `total`. The first warp calls it, and
// its first lane gets the result.
DEVICE carry_t look_back(board_t board, uint tile, uint tiles, acc_t total) {
    const uint lane = thread_index();
    const uint span = tile / WARP;
    const uint place = tile % WARP;
    const bool posts_span = ends_span(tile) && lane == 0;

    const sighting first_look = watch_span(board, span, tiles);
    for (bool waiting = lane < place; warp_vote(waiting) != 0;)
        if (waiting) waiting = peek(board, span * WARP + lane, &total) == POSTED_NOTHING;

    carry_t within = carry_of(from_lane(warp_scan(&total, place + 1, 0).value, place));
    within.exists = place > 0;
    const acc_t span_total = from_lane(total, place);

    carry_t before = no_carry();
    if (span > 0) {
        if (posts_span) post(board, span_slot(span, tiles), POSTED_TOTAL, span_total);
        before = carry_of(fold_earlier_spans(board, span, tiles, first_look));
    }
    if (posts_span) post(board, span_slot(span, tiles), POSTED_PREFIX, after(before, span_total));
    return join(before, within);
}
