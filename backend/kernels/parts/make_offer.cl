// In a relaxation, an out-edge offers its target a value. A source that falls meanwhile will offer again, so
// an offer from its older value does no harm. Needs: value_t, value_word_t, VALUE_BYTES; length_t,
// REAL_LENGTHS, load_length(); UNREACHED_WORD, the bits
//        of the largest value; SUMS_INTEGERS and TOO_LOW, or extend_path(); load_first_vertex(); the
//        addresses load_values(), of all vertices, and load_stamps(), of the device's own.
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

#if SUMS_INTEGERS
// A length may be wider than the values, so it is compared with the room that they have before it is added.
DEVICE ulong magnitude_of(length_t length) {
#if REAL_LENGTHS
    return fabs(length) < 18446744073709551616.0f ? (ulong)fabs(length) : ~(ulong)0;
#else
    return length > 0 ? (ulong)length : 0 - (ulong)length;
#endif
}

// Returns false if the sum does not fit. One that is too high is no offer; one too low stamps the target.
DEVICE bool extend_offer(const operands* io, held_t* offer, length_t length, GLOBAL uint* stamp) {
    const value_word_t room_above = (value_word_t)UNREACHED_WORD - offer->word;
    const value_word_t room_below = ~room_above;
    const ulong magnitude = magnitude_of(length);
    const bool falls = length <= 0;
    if (falls && magnitude > room_below) atomic_max_global(stamp, (uint)TOO_LOW);
    offer->word += (value_word_t)(falls ? 0 - magnitude : magnitude);
    return magnitude <= (falls ? room_below : room_above);
}
#else
DEVICE bool extend_offer(const operands* io, held_t* offer, length_t length, GLOBAL uint* stamp) {
    offer->value = extend_path(io, offer->value, length);
    return true;
}
#endif

// Returns false if the edge has nothing to offer.
DEVICE bool find_offer(const operands* io, uint source, index_t edge, held_t* offer) {
    held_t unreached;
    unreached.word = (value_word_t)UNREACHED_WORD;
    offer->word = recent_value_word(load_values(io, 0) + source);
    if (offer->value >= unreached.value) return false;
    return extend_offer(io, offer, load_length(io, edge), load_stamps(io, 0) + load_end(io, edge));
}

// Returns the target if it falls, and no other thread has lowered it in this step; or else NO_VERTEX.
DEVICE uint make_offer(const operands* io, uint step_number, uint source, index_t edge) {
    const uint own_target = load_end(io, edge);
    const uint target = load_first_vertex(io, 0) + own_target;
    held_t offer;
    if (!find_offer(io, source, edge, &offer) || !take_if_less(load_values(io, 0) + target, offer))
        return NO_VERTEX;

    const bool is_first = atomic_max_global(load_stamps(io, 0) + own_target, step_number + 1) <= step_number;
    return is_first ? target : NO_VERTEX;
}
