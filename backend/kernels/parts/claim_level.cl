// Of the threads that reach a vertex in one step, one gives it its level.
// Needs: load_levels(), which is an address.
#include "thread/frontier.cl"
#include "thread/recent_word.cl"

#define UNREACHED 0xffffffffu

DEVICE bool looks_unreached(const operands* io, uint vertex) {
    return recent_word(load_levels(io, 0) + vertex) == UNREACHED;
}

// Returns the vertex to the thread that won it, and NO_VERTEX to the others.
DEVICE uint claim_level(const operands* io, uint vertex, uint level) {
    return atomic_swap_if(load_levels(io, 0) + vertex, UNREACHED, level) == UNREACHED ? vertex : NO_VERTEX;
}
