// One thread adds vertices to a frontier, many at a time.
#include "thread/frontier.cl"

#define MOST_PENDING 128

typedef struct {
    uint vertices[MOST_PENDING];
    uint count;
} pending_t;

// The degrees are read only now, so that their loads overlap.
DEVICE void flush_pending(const operands* io, frontier_t frontier, pending_t* pending) {
    ulong own[MOST_PENDING];
    ulong tally = 0;
    for (uint i = 0; i < pending->count; ++i)
        tally += own[i] = tally_of(frontier, out_degree(io, pending->vertices[i]));
    if (tally != 0) tally = atomic_add_wide(frontier.total, tally);
    for (uint i = 0; i < pending->count; ++i)
        if (own[i] != 0) store_entry(frontier, pending->vertices[i], tally += own[i]);
    pending->count = 0;
}

DEVICE void enqueue_vertex(const operands* io, frontier_t frontier, pending_t* pending, uint vertex) {
    pending->vertices[pending->count++] = vertex;
    if (pending->count == MOST_PENDING) flush_pending(io, frontier, pending);
}
