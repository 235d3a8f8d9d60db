// The searches of graph/algorithms/betweenness.cpp. Each block takes whole sources, and has arrays of its
// own. Timing decides where a vertex stands among those of its level, but not what it gets: one thread adds
// up each vertex's edges, in their order. Needs: load_source(); the rows that graph/row_kernels.hpp gives.
#include "thread/recent_word.cl"

// A square grid of 520 vertices a side has more shortest paths than a double holds. A count is therefore
// `amount * SCALE^scale`, with an amount from 1 to SCALE, and a scale that never falls along a path.
#define SCALE 0x1p256

typedef struct {
    GLOBAL uint* levels; // from 1; 0 for a vertex that is not reached
    GLOBAL uint* queue;
    GLOBAL uint* starts; // of each level in the queue
    GLOBAL uint* scales;
    GLOBAL double* amounts; // the paths to a vertex; on the way back, what it passes on for each of those
    GLOBAL double* scores;
} search_t;

DEVICE double scaled_down(double amount, uint steps) {
    for (; steps > 0 && amount > 0; --steps)
        amount /= SCALE;
    return amount;
}

DEVICE uint level_of(const search_t* search, uint vertex) {
    return THREADS == 1 ? search->levels[vertex] : recent_word(search->levels + vertex);
}

DEVICE void count_paths_to(const operands* io, const search_t* search, uint vertex, uint level) {
    double amount = level == 1 ? 1 : 0;
    uint scale = 0;
    const index_t end = level == 1 ? 0 : load_in_offset(io, vertex + 1);
    for (index_t edge = load_in_offset(io, vertex); edge < end; ++edge) {
        const uint before = load_in_end(io, edge);
        if (level_of(search, before) != level - 1) continue;
        const uint theirs = search->scales[before];
        if (theirs > scale) {
            amount = scaled_down(amount, theirs - scale);
            scale = theirs;
        }
        amount += scaled_down(search->amounts[before], scale - theirs);
    }
    search->amounts[vertex] = amount < SCALE ? amount : amount / SCALE;
    search->scales[vertex] = amount < SCALE ? scale : scale + 1;
}

DEVICE void queue_targets(const operands* io, const search_t* search, uint vertex, uint level,
                          IN_SHARED uint* queued) {
    const index_t end = load_out_offset(io, vertex + 1);
    for (index_t edge = load_out_offset(io, vertex); edge < end; ++edge) {
        const uint target = load_out_end(io, edge);
        if (level_of(search, target) != 0) continue;
        if (THREADS == 1)
            search->levels[target] = level + 1;
        else if (atomic_claim_global(search->levels + target, level + 1) != 0)
            continue;
        search->queue[atomic_add_shared(queued, 1)] = target;
    }
}

DEVICE void add_dependency(const operands* io, const search_t* search, uint vertex, uint level) {
    const uint scale = search->scales[vertex];
    double for_each_path = 0;
    const index_t end = load_out_offset(io, vertex + 1);
    for (index_t edge = load_out_offset(io, vertex); edge < end; ++edge) {
        const uint after = load_out_end(io, edge);
        if (search->levels[after] == level + 1)
            for_each_path += scaled_down(search->amounts[after], search->scales[after] - scale);
    }
    const double paths = search->amounts[vertex];
    search->scores[vertex] += paths * for_each_path;
    search->amounts[vertex] = 1 / paths + for_each_path;
}

// The whole block calls it. The levels are 0 before and after.
DEVICE void search_from(const operands* io, const search_t* search, uint source, IN_SHARED uint* queued) {
    if (thread_index() == 0) {
        search->queue[0] = source;
        search->levels[source] = *queued = 1;
    }
    block_barrier();

    uint level = 0, reached = 0;
    for (uint end = 1; reached < end;) {
        if (thread_index() == 0) search->starts[level] = reached;
        ++level;
        for (index_t i = (index_t)reached + thread_index(); i < end; i += THREADS) {
            count_paths_to(io, search, search->queue[i], level);
            queue_targets(io, search, search->queue[i], level, queued);
        }
        block_barrier();
        reached = end;
        end = *queued;
        block_barrier();
    }

    for (uint end = reached; level > 1; --level) {
        const uint begin = search->starts[level - 1];
        for (index_t i = (index_t)begin + thread_index(); i < end; i += THREADS)
            add_dependency(io, search, search->queue[i], level);
        end = begin;
        block_barrier();
    }

    for (index_t i = thread_index(); i < reached; i += THREADS)
        search->levels[search->queue[i]] = 0;
    block_barrier();
}

// Takes the sources [first, end).
KERNEL void count_paths(index_t vertices, index_t first, index_t end, GLOBAL uint* levels,
                        GLOBAL uint* queues, GLOBAL uint* starts, GLOBAL uint* scales, GLOBAL double* amounts,
                        GLOBAL double* scores, OPERANDS) {
    SHARED uint queued;
    const operands io = BIND_OPERANDS;
    const index_t own = block_index() * vertices;
    const search_t search = {levels + own, queues + own,  starts + own,
                             scales + own, amounts + own, scores + own};
    for (index_t i = first + block_index(); i < end; i += block_count())
        search_from(&io, &search, load_source(&io, i), &queued);
}
