// Look-back in a fixed order, by one thread: the serial twin of look_back.nvidia.cl, which explains the
// method.
#include "thread/join_alike.cl"
#include "warp/spans.cl"

DEVICE acc_t fold_earlier_spans(const operands* io, board_t board, uint span, uint tiles) {
    acc_t fold;
    uint start = span - 1;
    for (;;) {
        const uint status = peek(board, span_entry(start, tiles), &fold);
        if (status == POSTED_PREFIX) break;
        if (status == POSTED_TOTAL) --start;
    }
    // A span may have posted its prefix since; it has the same bits as the fold so far would give.
    for (uint next = start + 1; next < span;) {
        acc_t posted;
        const uint status = peek(board, span_entry(next, tiles), &posted);
        if (status == POSTED_NOTHING) continue;
        fold = status == POSTED_PREFIX ? posted : combine_alike(io, fold, posted);
        ++next;
    }
    return fold;
}

// Returns the fold of the tiles before this one, which has posted its `total`. The first warp calls it, and
// its first lane gets the result.
DEVICE carry_t look_back(const operands* io, board_t board, uint tile, uint tiles, acc_t total) {
    carry_t within = no_carry();
    if (thread_index() != 0) return within;
    const uint span = tile / WARP;

    for (uint earlier = span * WARP; earlier < tile; ++earlier)
        within = extend(io, within, await_post(board, earlier));
    const acc_t span_total = after(io, within, total);

    carry_t before = no_carry();
    if (span > 0) {
        if (ends_span(tile)) post(board, span_entry(span, tiles), POSTED_TOTAL, span_total);
        before = carry_of(fold_earlier_spans(io, board, span, tiles));
    }
    if (ends_span(tile))
        post(board, span_entry(span, tiles), POSTED_PREFIX,
             join_alike(io, before, carry_of(span_total)).value);
    return join_alike(io, before, within);
}
