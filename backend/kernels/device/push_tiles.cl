// One step of a walk: visits each edge of the frontier, or of the long rows. The blocks take its tiles in
// turn, since the host does not know how many there are.
// Needs: LONG_ROWS; visit(), which returns the vertex that joins the next frontier, or NO_VERTEX.
#include "block/enqueue.cl"

KERNEL void push_tiles(WALK_PARAMETERS, index_t most_edges, OPERANDS) {
    SHARED enqueue_storage shared;
    const operands io = BIND_OPERANDS;
    const walk_t walk = BIND_WALK;
    const frontier_t frontier = LONG_ROWS ? long_rows(&walk) : this_frontier(&walk);
    const ulong total = *frontier.total;
    const index_t edges = edges_in(frontier, total) <= most_edges ? edges_in(frontier, total) : 0;

    const index_t tile_edges = THREADS * ROWS;
    ROLLED_FOR (index_t first = block_index() * tile_edges; first < edges;
                first += block_count() * tile_edges) {
        uint joining[ROWS];
        uint degrees[ROWS];
        FOR_EACH_ROW (row) {
            const index_t ordinal = first + row * THREADS + thread_index();
            joining[row] = NO_VERTEX;
            if (ordinal < edges) {
                const uint entry = entry_of(frontier, count_in(frontier, total), ordinal);
                joining[row] =
                    visit(&io, walk.step, frontier.vertices[entry], edge_of(&io, frontier, entry, ordinal));
            }
            degrees[row] = out_degree(&io, joining[row]);
        }
        enqueue_rows(&io, next_frontier(&walk), joining, degrees, &shared);
    }
}
