// One batch of the moves that graph/algorithms/local_moves.cpp describes. No thread waits for another.
// Needs: BATCHES; load_offset(), load_neighbour(), load_weight() and load_is_awake(), of the device's own
//        vertices, which are [load_first_vertex(), load_end_vertex()); load_penalty(); the addresses
//        load_strengths(), load_communities(), load_totals() and load_wakes(), of all vertices.
#define NO_COMMUNITY 0xffffffffu
#define NO_MOVE (~(ulong)0)

// The weight of a vertex's edges to each community, with open addressing.
typedef struct {
    GLOBAL uint* communities;
    GLOBAL ulong* weights;
    uint slots;
} links_t;

DEVICE uint scrambled(uint word) {
    word *= 0x9e3779b1u;
    return (word ^ word >> 15) * 0x85ebca6bu;
}

// Returns the community's weight so far.
DEVICE ulong add_link(links_t links, uint community, ulong weight) {
    uint slot = (ulong)scrambled(community) * links.slots >> 32;
    for (; links.communities[slot] != NO_COMMUNITY; slot = slot + 1 == links.slots ? 0 : slot + 1)
        if (links.communities[slot] == community) return links.weights[slot] += weight;
    links.communities[slot] = community;
    return links.weights[slot] = weight;
}

// Returns the community that gains most from the vertex, and the smallest of those that tie; or the vertex's
// own, if no other gains more. A gain only grows as edges are added, so one pass finds the best.
DEVICE uint best_community(const operands* io, links_t links, uint vertex, index_t begin, index_t end,
                           ulong* gained) {
    GLOBAL const uint* const communities = load_communities(io, 0);
    GLOBAL const ulong* const totals = load_totals(io, 0);
    const uint own = communities[vertex];
    const ulong strength = load_strengths(io, 0)[vertex];
    const double cost = load_penalty(io, 0) * (long)strength;

    links.slots = min(2 * (end - begin), (index_t)NO_COMMUNITY);
    for (uint slot = 0; slot < links.slots; ++slot)
        links.communities[slot] = NO_COMMUNITY;

    ulong own_weight = 0;
    uint best = own;
    double best_gain = -INFINITY;
    for (index_t edge = begin; edge < end; ++edge) {
        const uint community = communities[load_neighbour(io, edge)];
        const ulong weight = load_neighbour(io, edge) == vertex ? 0 : load_weight(io, edge);
        if (community == own) own_weight += weight;
        if (community == own || weight == 0) continue;
        const double gain = (long)add_link(links, community, weight) - cost * (long)totals[community];
        if (gain > best_gain || (gain == best_gain && community < best)) {
            best = community;
            best_gain = gain;
        }
    }
    const double own_gain = (long)own_weight - cost * (long)(totals[own] - strength);
    if (best_gain <= own_gain) return own;
    *gained += (ulong)min(best_gain - own_gain, (double)strength);
    return best;
}

// A move has the vertex above its new community.
DEVICE ulong choose_move(const operands* io, links_t links, uint vertex, ulong* gained) {
    const index_t row = vertex - load_first_vertex(io, 0);
    if (!load_is_awake(io, row)) return NO_MOVE;
    const index_t begin = load_offset(io, row), end = load_offset(io, row + 1);
    const uint best = best_community(io, links, vertex, begin, end, gained);
    if (best == load_communities(io, 0)[vertex]) return NO_MOVE;

    // The vertex looks again too, since those that it joins may be leaving in this batch.
    load_wakes(io, 0)[vertex] = 1;
    for (index_t edge = begin; edge < end; ++edge)
        if (load_communities(io, 0)[load_neighbour(io, edge)] != best)
            load_wakes(io, 0)[load_neighbour(io, edge)] = 1;
    return (ulong)vertex << 32 | best;
}

// A thread takes ROWS groups. The tables have two slots for each edge, and a thread uses the front of its
// vertices' slots for each of them in turn, which keeps its table in the cache.
KERNEL void choose_moves(index_t groups, uint batch, uint sweep, GLOBAL uint* table_communities,
                         GLOBAL ulong* table_weights, GLOBAL ulong* moves, GLOBAL ulong* gain, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const index_t first = ((index_t)block_index() * THREADS + thread_index()) * ROWS;
    if (first >= groups) return;

    const index_t first_vertex = load_first_vertex(&io, 0);
    const index_t groups_before = first_vertex / BATCHES;
    const index_t first_row = max((groups_before + first) * BATCHES, first_vertex) - first_vertex;
    const index_t first_slot = 2 * load_offset(&io, first_row);
    const links_t links = {table_communities + first_slot, table_weights + first_slot, 0};

    ulong gained = 0;
    for (index_t i = first; i < min(first + ROWS, groups); ++i) {
        const uint group = groups_before + i;
        const uint turn = scrambled(group + scrambled(sweep)) >> 16;
        const index_t vertex = (index_t)group * BATCHES + (batch + turn) % BATCHES;
        const bool is_own = vertex >= first_vertex && vertex < load_end_vertex(&io, 0);
        moves[i] = is_own ? choose_move(&io, links, vertex, &gained) : NO_MOVE;
    }
    if (gained != 0) atomic_add_wide(gain, gained);
}

// A thread takes ROWS moves.
KERNEL void make_moves(index_t count, GLOBAL const ulong* moves, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const index_t first = ((index_t)block_index() * THREADS + thread_index()) * ROWS;
    for (index_t i = first; i < min(first + ROWS, count); ++i) {
        if (moves[i] == NO_MOVE) continue;
        const uint vertex = moves[i] >> 32, joined = (uint)moves[i];
        const ulong strength = load_strengths(&io, 0)[vertex];
        atomic_add_wide(load_totals(&io, 0) + load_communities(&io, 0)[vertex], 0 - strength);
        atomic_add_wide(load_totals(&io, 0) + joined, strength);
        load_communities(&io, 0)[vertex] = joined;
    }
}
