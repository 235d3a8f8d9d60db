// Decoupled look-back (Merrill and Garland, 2016), in an order that does not depend on timing.
//
// Tiles form spans of 32. Each tile posts its total, and folds those of its span before it with a fixed tree.
// The last tile of a span posts the span's total, and later the prefix through the span. Spans are folded
// strictly left to right, so starting from any posted prefix gives the same bits as starting from the first.
//
// Slots [0, tiles) belong to the tiles, and the spans' follow.
#include "thread/status_board.cl"
#include "warp/scan.cl"

DEVICE uint span_slot(uint span, uint tiles) {
    return tiles + span;
}

// Lane i watches the span 32 - i before this one, until some span has a prefix and all after it have totals.
DEVICE acc_t fold_earlier_spans(board_t board, uint span, uint tiles) {
    const uint lane = thread_index();
    acc_t posted;
    uint start;
    for (;;) {
        uint status = POSTED_NOTHING;
        if (span + lane >= WARP) status = peek(board, span_slot(span + lane - WARP, tiles), &posted);
        const uint prefixes = warp_vote(status == POSTED_PREFIX);
        const uint missing = warp_vote(status == POSTED_NOTHING);
        // The two sets are disjoint, so the larger number has the later lane.
        start = 31 - clz(prefixes);
        if (prefixes > missing) break;
    }
    acc_t fold = from_lane(posted, start);
    for (uint next = start + 1; next < WARP; ++next)
        fold = combine(fold, from_lane(posted, next));
    return fold;
}

// Posts the tile's total and returns the fold of the tiles before it. The block's first warp calls it, and its
// first lane gets the result.
DEVICE carry_t look_back(board_t board, uint tile, uint tiles, acc_t total) {
    const uint lane = thread_index();
    const uint span = tile / WARP;
    const uint place = tile % WARP;
    const bool ends_span = place == WARP - 1 && lane == 0;

    if (lane == 0) post(board, tile, POSTED_TOTAL, total);
    for (bool waiting = lane < place; warp_vote(waiting) != 0;)
        if (waiting) waiting = peek(board, span * WARP + lane, &total) == POSTED_NOTHING;

    carry_t within = carry_of(from_lane(warp_scan(&total, place + 1, 0).value, place));
    within.exists = place > 0;
    const acc_t span_total = from_lane(total, place);

    carry_t before = no_carry();
    if (span > 0) {
        if (ends_span) post(board, span_slot(span, tiles), POSTED_TOTAL, span_total);
        before = carry_of(fold_earlier_spans(board, span, tiles));
    }
    if (ends_span) post(board, span_slot(span, tiles), POSTED_PREFIX, after(before, span_total));
    return join(before, within);
}
