// Strong components by one thread's depth-first search (Tarjan, 1972). A vertex stays on a stack until its
// component is complete. Its *reach* is the lowest place on that stack, from 1, to which it is known to lead.
// One that leads to none below its own, once its edges are done, makes a component with all above it.
// Needs: the rows that graph/row_kernels.hpp gives.
#define UNSEEN 0
#define COMPLETE 0xffffffffu

typedef struct {
    GLOBAL uint* reaches;
    GLOBAL uint* stack;
    GLOBAL uint* path;        // the places on the stack of the vertices from the search's root to here
    GLOBAL ulong* next_edges; // of those
    uint height;
    uint depth;
} search_t;

DEVICE void descend_to(const operands* io, search_t* search, uint vertex) {
    search->stack[search->height++] = vertex;
    search->reaches[vertex] = search->path[search->depth] = search->height;
    search->next_edges[search->depth++] = load_out_offset(io, vertex);
}

DEVICE void close_component(search_t* search, uint place, GLOBAL uint* labels) {
    uint smallest = COMPLETE;
    for (uint i = place - 1; i < search->height; ++i)
        smallest = min(smallest, search->stack[i]);
    while (search->height >= place) {
        const uint member = search->stack[--search->height];
        labels[member] = smallest;
        search->reaches[member] = COMPLETE;
    }
}

// The edge to an unseen target is taken again on the way back, which brings that target's reach.
DEVICE void continue_search(const operands* io, search_t* search, GLOBAL uint* labels) {
    const uint place = search->path[search->depth - 1];
    const uint vertex = search->stack[place - 1];
    const index_t end = load_out_offset(io, vertex + 1);
    uint reach = search->reaches[vertex];
    index_t edge = search->next_edges[search->depth - 1];
    for (; edge < end && search->reaches[load_out_end(io, edge)] != UNSEEN; ++edge)
        reach = min(reach, search->reaches[load_out_end(io, edge)]);
    search->reaches[vertex] = reach;

    if (edge < end) {
        search->next_edges[search->depth - 1] = edge;
        descend_to(io, search, load_out_end(io, edge));
    } else {
        --search->depth;
        if (reach == place) close_component(search, place, labels);
    }
}

// The reaches start as UNSEEN.
KERNEL void strong_chunks(uint vertices, GLOBAL uint* labels, GLOBAL uint* reaches, GLOBAL uint* stack,
                          GLOBAL uint* path, GLOBAL ulong* next_edges, OPERANDS) {
    const operands io = BIND_OPERANDS;
    search_t search = {reaches, stack, path, next_edges, 0, 0};
    for (uint root = 0; root < vertices; ++root) {
        if (reaches[root] == UNSEEN) descend_to(&io, &search, root);
        while (search.depth > 0)
            continue_search(&io, &search, labels);
    }
}
