// One step of a traversal: each unreached vertex searches its in-edges for a reached source. A thread
// searches for several vertices in step, so that their loads overlap. It gives up after EDGES_ALONE edges,
// and leaves the rest of such a long row to a push, which shares it out.
// Needs: pull_level.cl.
#include "block/enqueue.cl"

typedef struct {
    index_t next;
    uint left; // edges to try
    uint found;
} search_t;

DEVICE void start_searches(const operands* io, const uint* vertices, search_t* searches) {
    uint levels[ROWS];
    FOR_EACH_ROW (row)
        levels[row] = vertices[row] == NO_VERTEX ? 0 : load_levels(io, 0)[vertices[row]];

    index_t ends[ROWS];
    FOR_EACH_ROW (row) {
        const bool is_unreached = levels[row] == UNREACHED;
        searches[row].next = is_unreached ? load_offset(io, vertices[row]) : 0;
        ends[row] = is_unreached ? load_offset(io, (index_t)vertices[row] + 1) : 0;
    }
    FOR_EACH_ROW (row) {
        searches[row].left = ends[row] - searches[row].next;
        searches[row].found = 0;
    }
}

// Returns whether any search goes on.
DEVICE bool try_next_edges(const operands* io, search_t* searches) {
    uint ordinals[ROWS][PACK];
    FOR_EACH_ROW (row)
        FOR_EACH_IN_PACK (k)
            ordinals[row][k] = k < searches[row].left ? load_end(io, searches[row].next + k) : 0;

    uint reached[ROWS][PACK];
    FOR_EACH_ROW (row)
        FOR_EACH_IN_PACK (k)
            reached[row][k] = k < searches[row].left ? load_reached(io, ordinals[row][k]) : 0;

    uint left = 0;
    FOR_EACH_ROW (row) {
        search_t* search = &searches[row];
        FOR_EACH_IN_PACK (k)
            search->found |= reached[row][k];
        search->next += PACK;
        search->left = search->found || search->left < PACK ? 0 : search->left - PACK;
        left |= search->left;
    }
    return left != 0;
}

KERNEL void pull_tiles(WALK_PARAMETERS, OPERANDS) {
    SHARED enqueue_storage shared;
    const operands io = BIND_OPERANDS;
    const walk_t walk = BIND_WALK;

    uint own[ROWS];
    FOR_EACH_ROW (row) {
        const index_t vertex = ((index_t)block_index() * ROWS + row) * THREADS + thread_index();
        own[row] = vertex < capacity ? vertex : NO_VERTEX;
    }
    search_t searches[ROWS];
    start_searches(&io, own, searches);
    for (uint tried = PACK; try_next_edges(&io, searches) && tried < EDGES_ALONE;)
        tried += PACK;

    uint degrees[ROWS];
    uint left[ROWS];
    FOR_EACH_ROW (row) {
        degrees[row] = out_degree(&io, searches[row].found ? own[row] : NO_VERTEX);
        left[row] = searches[row].left;
    }
    FOR_EACH_ROW (row)
        if (searches[row].found) load_levels(&io, 0)[own[row]] = walk.step + 1;
    enqueue_rows(&io, next_frontier(&walk), own, degrees, &shared);
    enqueue_rows(&io, long_rows(&walk), own, left, &shared);
}
