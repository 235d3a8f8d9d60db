// Decoupled look-back (Merrill and Garland, 2016), in an order that does not depend on timing.
//
// Tiles form spans of 32. Each tile posts its total, and folds those of its span before it with a fixed tree.
// The last tile of a span posts the span's total, and later the prefix through the span. Spans are folded
// strictly left to right, so starting from any posted prefix gives the same bits as starting from the first.
//
// That also takes a single copy of the operator for all those folds, since a compiler may fuse the
// multiplications and additions of each copy differently. It stands in a loop that is never unrolled, and
// gets its operands from shuffles or from itself, so nothing around it can be fused into it.
#include "warp/spans.cl"

// What a lane has seen of the span that it watches: lane i watches the one 32 - i before this tile's.
typedef struct {
    WORD_BEFORE(acc_t, status);
    FILLED(acc_t, fold);
} sighting;

DEVICE sighting watch_span(board_t board, uint span, uint tiles) {
    sighting seen = {POSTED_NOTHING};
    if (span + thread_index() >= WARP)
        seen.status = peek(board, span_entry(span + thread_index() - WARP, tiles), &seen.fold);
    return seen;
}

// Waits until some span has a prefix and all after it have totals. Returns the fold of the spans before this
// one, and extends `through`, which starts as this span's total, over them.
DEVICE acc_t fold_earlier_spans(const operands* io, board_t board, uint span, uint tiles, sighting seen,
                                acc_t* through) {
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
    acc_t before = fold;
    if (thread_index() == 0) seen.fold = *through; // the first lane is free now, and its turn comes last
    ROLLED_FOR (uint next = start + 1; next <= WARP; ++next) {
        before = fold;
        fold = combine(io, fold, from_lane(seen.fold, next % WARP));
    }
    *through = fold;
    return before;
}

// Returns the fold of the tiles before this one, which has posted its `total`. The first warp calls it, and
// its first lane gets the result.
DEVICE carry_t look_back(const operands* io, board_t board, uint tile, uint tiles, acc_t total) {
    const uint lane = thread_index();
    const uint span = tile / WARP;
    const uint place = tile % WARP;
    const bool posts_span = ends_span(tile) && lane == 0;

    const sighting first_look = watch_span(board, span, tiles);
    for (bool waiting = lane < place; warp_vote(waiting) != 0;)
        if (waiting) waiting = peek(board, span * WARP + lane, &total) == POSTED_NOTHING;

    carry_t within = carry_of(from_lane(warp_scan(io, &total, place + 1, 0).value, place));
    within.exists = place > 0;
    acc_t through = from_lane(total, place);

    carry_t before = no_carry();
    if (span > 0) {
        if (posts_span) post(board, span_entry(span, tiles), POSTED_TOTAL, through);
        before = carry_of(fold_earlier_spans(io, board, span, tiles, first_look, &through));
    }
    if (posts_span) post(board, span_entry(span, tiles), POSTED_PREFIX, through);
    return join(io, before, within);
}
