// Merges sorted runs in a CPU's cache, without branches on the keys. Each step waits for the one before, so
// it works from both ends at once.
// Needs: comes_before().
#include "thread/record.cl"

typedef record_t two_sides[2][TILE_ITEMS];
typedef IN_SHARED record_t* cursor;

// What is left of the two runs, and the room that is left for them.
typedef struct {
    cursor left, left_end;
    cursor right, right_end;
    cursor to, to_end;
} merging;

// GCC would make a branch of `?:`.
DEVICE record_t pick(index_t takes_second, cursor first, cursor second) {
    return first[(long)(second - first) & -(long)takes_second];
}

DEVICE record_t take_first(const operands* io, merging* runs) {
    const cursor left = runs->left, right = runs->right;
    const index_t takes_right = comes_before(io, right->key, left->key) != 0;
    runs->right += takes_right;
    runs->left += 1 - takes_right;
    return pick(takes_right, left, right);
}

DEVICE record_t take_last(const operands* io, merging* runs) {
    const cursor left = runs->left_end - 1, right = runs->right_end - 1;
    const index_t takes_left = comes_before(io, right->key, left->key) != 0;
    runs->left_end -= takes_left;
    runs->right_end -= 1 - takes_left;
    return pick(takes_left, right, left);
}

DEVICE void take_from_both_ends(const operands* io, merging* runs, uint steps) {
    for (; steps > 0; --steps) {
        const record_t first = take_first(io, runs);
        *--runs->to_end = take_last(io, runs);
        *runs->to++ = first;
    }
}

// Merges [begin, middle) and [middle, end) of `from` into the same range of `to`. Whatever the comparator
// says, each record is taken once.
DEVICE void merge_records(const operands* io, cursor from, uint begin, uint middle, uint end, cursor to) {
    const merging whole = {from + begin, from + middle, from + middle, from + end, to + begin, to + end};
    merging runs = whole;
    if (middle - begin == end - middle) {
        // Neither end can exhaust a run early, and under a true order they meet.
        take_from_both_ends(io, &runs, middle - begin);
        if (runs.left == runs.left_end) return;
        runs = whole;
    }
    for (uint steps;
         (steps = min((uint)(runs.left_end - runs.left), (uint)(runs.right_end - runs.right)) / 2) > 0;)
        take_from_both_ends(io, &runs, steps);
    while (runs.left < runs.left_end && runs.right < runs.right_end)
        *runs.to++ = take_first(io, &runs);
    while (runs.left < runs.left_end)
        *runs.to++ = *runs.left++;
    while (runs.right < runs.right_end)
        *runs.to++ = *runs.right++;
}
