// The visit of a relaxation: an out-edge offers its target a value. A source that falls meanwhile joins the
// next frontier, so an offer from its older value does no harm.
// Needs: value_t, value_word_t, VALUE_BYTES; extend_path(), load_length(), load_first_vertex(); the addresses
//        load_values(), of all vertices, and load_stamps(), of the device's own.
#include "thread/frontier.cl"
#include "thread/recent_word.cl"

#if VALUE_BYTES == 4
#define recent_value_word recent_word
#define swap_value_word_if atomic_swap_if
#else
#define recent_value_word recent_wide_word
#define swap_value_word_if atomic_swap_wide_if
#endif

typedef union {
    value_t value;
    value_word_t word;
} held_t;

// Returns whether the offer was less than the value, and has replaced it.
DEVICE bool take_if_less(GLOBAL value_word_t* place, held_t offer) {
    held_t seen;
    seen.word = recent_value_word(place);
    while (offer.value < seen.value) {
        const value_word_t found = swap_value_word_if(place, seen.word, offer.word);
        if (found == seen.word) return true;
        seen.word = found;
    }
    return false;
}

DEVICE uint visit(const operands* io, uint step_number, uint source, index_t edge) {
    const uint own_target = load_end(io, edge);
    const uint target = load_first_vertex(io, 0) + own_target;

    held_t offer;
    offer.word = recent_value_word(load_values(io, 0) + source);
    offer.value = extend_path(offer.value, load_length(io, edge));
    if (!take_if_less(load_values(io, 0) + target, offer)) return NO_VERTEX;

    const bool is_first = atomic_max_global(load_stamps(io, 0) + own_target, step_number + 1) <= step_number;
    return is_first ? target : NO_VERTEX;
}
