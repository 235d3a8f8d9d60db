// Merges sorted runs in a CPU's cache, without branches on the keys. Each step waits for the one before, so
// it works from both ends at once. Needs: key_t, comes_before(), store_key(); if HAS_VALUES, value_t and
// store_value().
typedef struct {
    key_t key;
#if HAS_VALUES
    value_t value;
#endif
} record_t;

typedef IN_SHARED record_t* cursor;

// What is left of the two runs, and the room that is left for them.
typedef struct {
    cursor left, left_end;
    cursor right, right_end;
    cursor to, to_end;
} merging;

DEVICE void take_first(merging* runs) {
    const index_t takes_right = comes_before(runs->right->key, runs->left->key) != 0;
    *runs->to++ = *(takes_right ? runs->right : runs->left);
    runs->right += takes_right;
    runs->left += 1 - takes_right;
}

DEVICE void take_last(merging* runs) {
    const index_t takes_left = comes_before(runs->right_end[-1].key, runs->left_end[-1].key) != 0;
    *--runs->to_end = (takes_left ? runs->left_end : runs->right_end)[-1];
    runs->left_end -= takes_left;
    runs->right_end -= 1 - takes_left;
}

DEVICE void take_from_both_ends(merging* runs, uint steps) {
    for (; steps > 0; --steps) {
        take_first(runs);
        take_last(runs);
    }
}

// Merges [begin, middle) and [middle, end) of `from` into the same range of `to`. Whatever the comparator
// says, each record is taken once.
DEVICE void merge_records(cursor from, uint begin, uint middle, uint end, cursor to) {
    const merging whole = {from + begin, from + middle, from + middle, from + end, to + begin, to + end};
    merging runs = whole;
    if (middle - begin == end - middle) {
        // Neither end can exhaust a run early, and under a true order they meet.
        take_from_both_ends(&runs, middle - begin);
        if (runs.left == runs.left_end) return;
        runs = whole;
    }
    for (uint steps;
         (steps = min((uint)(runs.left_end - runs.left), (uint)(runs.right_end - runs.right)) / 2) > 0;)
        take_from_both_ends(&runs, steps);
    while (runs.left < runs.left_end && runs.right < runs.right_end)
        take_first(&runs);
    while (runs.left < runs.left_end)
        *runs.to++ = *runs.left++;
    while (runs.right < runs.right_end)
        *runs.to++ = *runs.right++;
}

DEVICE void store_records(const operands* io, index_t first, cursor records, uint count) {
    for (index_t i = 0; i < count; ++i) {
        store_key(io, first + i, records[i].key);
#if HAS_VALUES
        store_value(io, first + i, records[i].value);
#endif
    }
}
