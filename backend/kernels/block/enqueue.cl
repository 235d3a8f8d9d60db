// A block adds vertices to a frontier, with one atomic addition. The whole block calls it, and may call it
// again at once with the same storage.
#include "thread/frontier.cl"

typedef ulong acc_t;

DEVICE acc_t combine(const operands* io, acc_t left, acc_t right) {
    return left + right;
}

#include "warp/scan.cl"

typedef struct {
    ulong warps[THREADS / WARP];
    ulong before_warps[THREADS / WARP];
    warp_scan_storage scan;
} enqueue_storage;

// Returns the frontier's tally before this thread's own.
DEVICE ulong reserve_entries(const operands* io, frontier_t frontier, ulong own,
                             IN_SHARED enqueue_storage* shared) {
    const uint warp = thread_index() / WARP;
    ulong through = own;
    warp_scan(io, &through, WARP, &shared->scan);
    if (thread_index() % WARP == WARP - 1) shared->warps[warp] = through;
    block_barrier();

    if (thread_index() == 0) {
        ulong tally = 0;
        UNROLLED_FOR (uint w = 0; w < THREADS / WARP; ++w)
            tally += shared->warps[w];
        if (tally != 0) tally = atomic_add_wide(frontier.total, tally);
        UNROLLED_FOR (uint w = 0; w < THREADS / WARP; ++w) {
            shared->before_warps[w] = tally;
            tally += shared->warps[w];
        }
    }
    block_barrier();
    return shared->before_warps[warp] + through - own;
}

// A thread gives a vertex for each row, and the number of edges to queue it with; with none, it is left out.
DEVICE void enqueue_rows(const operands* io, frontier_t frontier, const uint* vertices, const uint* edges,
                         IN_SHARED enqueue_storage* shared) {
    ulong tally = 0;
    FOR_EACH_ROW (row)
        tally += tally_of(frontier, edges[row]);
    tally = reserve_entries(io, frontier, tally, shared);
    FOR_EACH_ROW (row)
        if (edges[row] != 0) store_entry(frontier, vertices[row], tally += tally_of(frontier, edges[row]));
}
