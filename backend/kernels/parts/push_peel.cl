// The visit of a peeling: an edge of a vertex that has gone takes one from its target's degree, but not below
// the level. The edge that brings it to the level sends the target too.
// Needs: IS_ALONE; load_level(); load_first_vertex(); the address load_degrees(), of the device's own
// vertices.
#include "thread/frontier.cl"
#include "thread/recent_word.cl"

// Returns the degree that was there before.
DEVICE uint lower_degree(GLOBAL uint* degree, uint level) {
    if (IS_ALONE) {
        const uint before = *degree;
        *degree = before - (before > level);
        return before;
    }
    if (recent_word(degree) <= level) return level;
    const uint before = atomic_add_global(degree, ~0u);
    if (before <= level) atomic_count(degree); // another thread came between
    return before;
}

DEVICE uint visit(const operands* io, uint step_number, uint source, index_t edge) {
    const uint own_target = load_end(io, edge);
    const uint level = load_level(io, 0);
    const bool goes = lower_degree(load_degrees(io, 0) + own_target, level) == level + 1;
    return goes ? load_first_vertex(io, 0) + own_target : NO_VERTEX;
}
