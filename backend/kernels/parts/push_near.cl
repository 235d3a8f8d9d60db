// The visit of a relaxation that keeps two piles, as graph/piles.cpp describes: a target that falls joins the
// frontier only if it is near. Of the threads that lower a target in one step, the first alone decides.
// Needs: what make_offer.cl needs; load_limit(); the addresses load_pile(), load_pile_size() and
//        load_states(); ABSENT, WAITING and STALE.
#include "parts/make_offer.cl"

#define SIFTS_EDGES

DEVICE value_t recent_value(const operands* io, uint vertex) {
    held_t held;
    held.word = recent_value_word(load_values(io, 0) + vertex);
    return held.value;
}

DEVICE bool is_worth_a_visit(const operands* io, uint source, index_t edge) {
    const value_t held = recent_value(io, load_first_vertex(io, 0) + load_end(io, edge));
    held_t offer;
    return find_offer(io, source, edge, &offer) && offer.value < held;
}

DEVICE uint visit(const operands* io, uint step_number, uint source, index_t edge) {
    const uint target = make_offer(io, step_number, source, edge);
    if (target == NO_VERTEX) return NO_VERTEX;

    GLOBAL uchar* const state = load_states(io, 0) + target;
    if ((double)recent_value(io, target) <= load_limit(io, 0)) {
        if (*state == WAITING) *state = STALE;
        return target;
    }
    if (*state == ABSENT) load_pile(io, 0)[atomic_count(load_pile_size(io, 0))] = target;
    *state = WAITING;
    return NO_VERTEX;
}
