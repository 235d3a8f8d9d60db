// Steps of a walk, in which each thread visits an equal share of the frontier's edges. A thread that is alone
// has nobody to wait for, so it may take many steps.
// Needs: what push_tiles.cl needs; optionally SIFTS_EDGES and is_worth_a_visit(), a cheap test.
#include "thread/enqueue.cl"

DEVICE void visit_and_enqueue(const operands* io, const walk_t* walk, pending_t* pending, uint vertex,
                              index_t edge) {
    const uint joining = visit(io, walk->step, vertex, edge);
    if (joining != NO_VERTEX) enqueue_vertex(io, next_frontier(walk), pending, joining);
}

// Edges are first sifted into a list. No load then waits for a branch, so the cache misses of many overlap.
typedef struct {
    uint vertices[MOST_PENDING];
    index_t edges[MOST_PENDING];
} sifted_t;

DEVICE void visit_sifted(const operands* io, const walk_t* walk, pending_t* pending, const sifted_t* sifted,
                         uint count) {
    for (uint i = 0; i < count; ++i)
        visit_and_enqueue(io, walk, pending, sifted->vertices[i], sifted->edges[i]);
}

DEVICE void push_share(const operands* io, const walk_t* walk, ulong total) {
    const frontier_t frontier = this_frontier(walk);
    const index_t end = edges_in(frontier, total) * (block_index() + 1) / block_count();
    index_t ordinal = edges_in(frontier, total) * block_index() / block_count();

    pending_t pending;
    pending.count = 0;
    sifted_t sifted;
    uint count = 0;
    for (uint entry = entry_of(frontier, count_in(frontier, total), ordinal); ordinal < end; ++entry) {
        const uint vertex = frontier.vertices[entry];
        const index_t stop = min(end, edges_in(frontier, frontier.through[entry]));
        for (index_t edge = edge_of(io, frontier, entry, ordinal); ordinal < stop; ++ordinal, ++edge) {
#ifdef SIFTS_EDGES
            sifted.vertices[count] = vertex;
            sifted.edges[count] = edge;
            count += is_worth_a_visit(io, vertex, edge);
            if (count < MOST_PENDING) continue;
            visit_sifted(io, walk, &pending, &sifted, count);
            count = 0;
#else
            visit_and_enqueue(io, walk, &pending, vertex, edge);
#endif
        }
    }
    visit_sifted(io, walk, &pending, &sifted, count);
    flush_pending(io, next_frontier(walk), &pending);
}

KERNEL void push_chunks(WALK_PARAMETERS, index_t most_edges, uint steps, OPERANDS) {
    const operands io = BIND_OPERANDS;
    for (walk_t walk = BIND_WALK; steps > 0; --steps, ++walk.step, ++walk.place) {
        const frontier_t frontier = this_frontier(&walk);
        const ulong total = *frontier.total;
        if (edges_in(frontier, total) == 0 || edges_in(frontier, total) > most_edges) break;
        push_share(&io, &walk, total);
    }
}
