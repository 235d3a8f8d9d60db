// A forest in which each tree is part of a weak component, as graph/algorithms/wcc.cpp describes. One thread
// per chunk of ROWS vertices. A parent is always smaller than its child, so a root is the least of its tree.
// Needs: UNDIRECTED; the stages LINK_FIRST and FLATTEN; the rows that graph/row_kernels.hpp gives.
#include "thread/recent_word.cl"

#define FIRST_EDGES 2

// Halves the path on the way. Only a swap gives a root a parent, and any ancestor will do for the others.
DEVICE uint find_root(GLOBAL uint* parents, uint vertex) {
    for (;;) {
        const uint parent = recent_word(parents + vertex);
        const uint grandparent = recent_word(parents + parent);
        if (grandparent == parent) return parent;
        atomic_write_half(parents + vertex, grandparent);
        vertex = grandparent;
    }
}

DEVICE void join_trees(GLOBAL uint* parents, uint a, uint b) {
    for (;;) {
        a = find_root(parents, a);
        b = find_root(parents, b);
        if (a == b || atomic_swap_if(parents + max(a, b), max(a, b), min(a, b)) == max(a, b)) return;
    }
}

DEVICE void link_first_edges(const operands* io, GLOBAL uint* parents, uint vertex) {
    const index_t begin = load_out_offset(io, vertex);
    const index_t end = min(begin + FIRST_EDGES, load_out_offset(io, vertex + 1));
    for (index_t edge = begin; edge < end; ++edge)
        join_trees(parents, vertex, load_out_end(io, edge));
}

DEVICE void link_other_edges(const operands* io, GLOBAL uint* parents, uint vertex) {
    const index_t out_stop = load_out_offset(io, vertex + 1);
    for (index_t edge = load_out_offset(io, vertex) + FIRST_EDGES; edge < out_stop; ++edge)
        join_trees(parents, vertex, load_out_end(io, edge));
    if (UNDIRECTED) return;

    const index_t in_stop = load_in_offset(io, vertex + 1);
    for (index_t edge = load_in_offset(io, vertex); edge < in_stop; ++edge)
        join_trees(parents, vertex, load_in_end(io, edge));
}

// It halves no path, since that could overwrite a root that another thread has stored.
DEVICE void point_at_root(GLOBAL uint* parents, uint vertex) {
    uint root = recent_word(parents + vertex);
    while (recent_word(parents + root) != root)
        root = recent_word(parents + root);
    atomic_write_half(parents + vertex, root);
}

// The children of `giant` link no other edges.
KERNEL void link_chunks(index_t vertices, uint stage, uint giant, GLOBAL uint* parents, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const index_t first = (index_t)block_index() * ROWS;
    for (uint vertex = first; vertex < min(first + ROWS, vertices); ++vertex) {
        if (stage == LINK_FIRST)
            link_first_edges(&io, parents, vertex);
        else if (stage == FLATTEN)
            point_at_root(parents, vertex);
        else if (recent_word(parents + vertex) != giant)
            link_other_edges(&io, parents, vertex);
    }
}
