// One step of a traversal: each unreached vertex searches its in-edges for a reached source. One thread per
// chunk of ROWS vertices.
// Needs: pull_level.cl.
#include "thread/enqueue.cl"

DEVICE bool has_reached_source(const operands* io, index_t vertex) {
    const index_t end = load_offset(io, vertex + 1);
    for (index_t edge = load_offset(io, vertex); edge < end; ++edge)
        if (load_reached(io, load_end(io, edge))) return true;
    return false;
}

KERNEL void pull_chunks(WALK_PARAMETERS, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const walk_t walk = BIND_WALK;
    GLOBAL uint* levels = load_levels(&io, 0);
    const index_t first = (index_t)block_index() * ROWS;

    pending_t pending;
    pending.count = 0;
    for (index_t vertex = first; vertex < min(first + ROWS, capacity); ++vertex) {
        if (levels[vertex] != UNREACHED || !has_reached_source(&io, vertex)) continue;
        levels[vertex] = walk.step + 1;
        enqueue_vertex(&io, next_frontier(&walk), &pending, vertex);
    }
    flush_pending(&io, next_frontier(&walk), &pending);
}
