// Functions of vertex ids, for building graphs and their subsets.

// The key by which graph/sorted_edges.cpp sorts an edge, once it has had the `edge_turn`. A loop that is
// dropped sorts behind every vertex, and an edge with a bad end behind those.
ulong edge_key(ulong source, ulong target, ulong vertices, int turn, int simple) {
    const int as_given = 0, upwards = 1, downwards = 2;
    if (source >= vertices || target >= vertices) return ~(ulong)0;
    if (source == target && (simple || turn == downwards)) return vertices << 32;
    if (turn != as_given && (turn == upwards) != (source < target)) return source << 32 | target;
    return target << 32 | source;
}

int is_listed(uint id, __global const uint* ascending, ulong count) {
    ulong first = 0;
    while (count > 1) {
        const ulong step = count / 2;
        if (ascending[first + step] <= id) first += step;
        count -= step;
    }
    return count > 0 && ascending[first] == id;
}
