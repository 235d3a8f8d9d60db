// The queues of a walk, which graph/frontier_walk.hpp describes.
// Needs: load_offset() and load_end(), of the rows that are walked; load_out_offset().
#define NO_VERTEX 0xffffffffu

#define WALK_PARAMETERS                                                                                     \
    GLOBAL uint *vertices, GLOBAL ulong *through, GLOBAL ulong *history, index_t capacity, uint count_bits, \
        uint step_number, uint place
#define BIND_WALK {vertices, through, history, capacity, count_bits, step_number, place}

typedef struct {
    GLOBAL uint* vertices;
    GLOBAL ulong* through;
    GLOBAL ulong* history;
    index_t capacity;
    uint count_bits;
    uint step;
    uint place;
} walk_t;

typedef struct {
    GLOBAL uint* vertices;
    GLOBAL ulong* through; // the tally through each vertex
    GLOBAL ulong* total;
    uint count_bits;
} frontier_t;

DEVICE frontier_t nth_queue(const walk_t* walk, uint queue, uint tally) {
    const frontier_t frontier = {walk->vertices + queue * walk->capacity,
                                 walk->through + queue * walk->capacity,
                                 walk->history + 2 * walk->place + tally, walk->count_bits};
    return frontier;
}

DEVICE frontier_t this_frontier(const walk_t* walk) {
    return nth_queue(walk, walk->step % 2, 0);
}

DEVICE frontier_t long_rows(const walk_t* walk) {
    return nth_queue(walk, 2, 1);
}

DEVICE frontier_t next_frontier(const walk_t* walk) {
    return nth_queue(walk, (walk->step + 1) % 2, 2);
}

// A vertex without edges is not queued.
DEVICE ulong tally_of(frontier_t frontier, uint edges) {
    return edges == 0 ? 0 : ((ulong)edges << frontier.count_bits) + 1;
}

DEVICE uint count_in(frontier_t frontier, ulong tally) {
    return tally & (((ulong)1 << frontier.count_bits) - 1);
}

DEVICE index_t edges_in(frontier_t frontier, ulong tally) {
    return tally >> frontier.count_bits;
}

DEVICE void store_entry(frontier_t frontier, uint vertex, ulong through) {
    const uint entry = count_in(frontier, through) - 1;
    frontier.vertices[entry] = vertex;
    frontier.through[entry] = through;
}

DEVICE uint out_degree(const operands* io, uint vertex) {
    return vertex == NO_VERTEX ? 0 : load_out_offset(io, (index_t)vertex + 1) - load_out_offset(io, vertex);
}

// The entry, among `count`, that has the frontier's edge of that ordinal.
DEVICE uint entry_of(frontier_t frontier, uint count, index_t ordinal) {
    uint entry = 0;
    while (count > 1) {
        const uint lower = count / 2;
        if (edges_in(frontier, frontier.through[entry + lower - 1]) <= ordinal) entry += lower;
        count -= lower;
    }
    return entry;
}

// That edge's place in the rows. An entry has the last edges of its row, if it does not have all.
DEVICE index_t edge_of(const operands* io, frontier_t frontier, uint entry, index_t ordinal) {
    const index_t row_end = load_offset(io, (index_t)frontier.vertices[entry] + 1);
    return row_end - (edges_in(frontier, frontier.through[entry]) - ordinal);
}
