// Sorts short segments in place. A block takes `group` of them, and copies as many at a time as fit a tile to
// shared memory. Each item then finds its place by counting those of its segment that go before it. That
// takes the square of a segment's length, but no branch on the keys. The order must be a true one, or two
// items might take one place. It serves tiles and chunks alike.
// Needs: the records' hooks; comes_before(); load_offset(); MOST_SEGMENTS, which bounds `group`. No segment
//        is longer than a tile.
typedef struct {
    uint offsets[MOST_SEGMENTS + 1]; // from the block's first item
    key_t keys[TILE_ITEMS];
#if HAS_VALUES
    value_t values[TILE_ITEMS];
#endif
} segment_storage;

// The last of the offsets [low, high] that is at most `offset`, as the first one is.
DEVICE uint last_within(uint low, uint high, uint offset, IN_SHARED const segment_storage* shared) {
    while (low < high) {
        const uint middle = (low + high + 1) / 2;
        const bool is_within = shared->offsets[middle] <= offset;
        low = is_within ? middle : low;
        high = is_within ? high : middle - 1;
    }
    return low;
}

DEVICE uint place_among(const operands* io, IN_SHARED const key_t* keys, uint length, uint own) {
    const key_t key = keys[own];
    uint place = 0;
    for (uint i = 0; i < length; ++i) {
        const bool wins_tie = (i < own) & !comes_before(io, key, keys[i]);
        place += comes_before(io, keys[i], key) | wins_tie;
    }
    return place;
}

// Sorts the block's segments [begin, end), whose items fit a tile.
DEVICE void sort_batch(const operands* io, index_t origin, uint begin, uint end,
                       IN_SHARED segment_storage* shared) {
    const uint first = shared->offsets[begin];
    const uint count = shared->offsets[end] - first;
    for (uint i = thread_index(); i < count; i += THREADS) {
        shared->keys[i] = load_key(io, origin + first + i);
#if HAS_VALUES
        shared->values[i] = load_value(io, origin + first + i);
#endif
    }
    block_barrier();

    ROLLED_FOR (uint i = thread_index(); i < count; i += THREADS) {
        const uint segment = last_within(begin, end, first + i, shared);
        const uint start = shared->offsets[segment] - first;
        const uint length = shared->offsets[segment + 1] - first - start;
        const index_t to = origin + first + start + place_among(io, shared->keys + start, length, i - start);
        store_key(io, to, shared->keys[i]);
#if HAS_VALUES
        store_value(io, to, shared->values[i]);
#endif
    }
    block_barrier();
}

KERNEL void sort_short_segments(index_t segments, uint group, OPERANDS) {
    await_earlier_kernels();
    LARGE_SHARED(segment_storage, shared);
    const operands io = BIND_OPERANDS;
    const index_t first_segment = (index_t)block_index() * group;
    const uint count = min(segments - first_segment, (index_t)group);
    const index_t origin = load_offset(&io, first_segment);

    for (uint s = thread_index(); s <= count; s += THREADS)
        shared.offsets[s] = load_offset(&io, first_segment + s) - origin;
    block_barrier();

    ROLLED_FOR (uint begin = 0, end; begin < count; begin = end) {
        end = last_within(begin, count, shared.offsets[begin] + TILE_ITEMS, &shared);
        sort_batch(&io, origin, begin, end, &shared);
    }
}
