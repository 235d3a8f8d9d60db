// Finds the place of each key in a tile that is lined up by one digit, stably. Each warp takes adjacent keys,
// 32 to a row, and has a counter for each digit value. The counters first count its keys, and then say where
// in the line the next such key goes.
//
// The whole block calls these, in this order, with a barrier after each: clear_counters, count_keys,
// aim_counters, find_places.
#include "block/digit_sums.cl"
#include "warp/match.cl"

#define WARPS (THREADS / WARP)

typedef struct {
    uint counters[WARPS][RADIX];
    digit_sums_storage sums;
    warp_match_storage match;
} place_storage;

// The offset in the tile of this thread's item.
DEVICE uint offset_in(uint row) {
    return thread_index() / WARP * (ROWS * WARP) + thread_index() % WARP + row * WARP;
}

DEVICE void load_keys(const operands* io, tile_t tile, key_t* keys) {
    const index_t first = tile.first + offset_in(0);
    if (tile.count == TILE_ITEMS)
        FOR_EACH_ROW (row)
            keys[row] = load_key(io, first + row * WARP);
    else
        FOR_EACH_ROW (row)
            keys[row] = offset_in(row) < tile.count ? load_key(io, first + row * WARP) : last_key();
}

DEVICE void clear_counters(IN_SHARED place_storage* shared) {
    UNROLLED_FOR (uint digit = 0; digit < RADIX; digit += WARP)
        shared->counters[thread_index() / WARP][digit + thread_index() % WARP] = 0;
}

DEVICE void count_keys(const key_t* keys, uint shift, IN_SHARED place_storage* shared) {
    FOR_EACH_ROW (row)
        atomic_add_shared(&shared->counters[thread_index() / WARP][digit_of(keys[row], shift)], 1);
}

// How many of the tile's keys have this thread's digit.
DEVICE uint digit_count(IN_SHARED const place_storage* shared) {
    uint count = 0;
    UNROLLED_FOR (uint warp = 0; warp < WARPS; ++warp)
        if (has_digit()) count += shared->counters[warp][thread_index()];
    return count;
}

// Returns the place in the line of the first key with this thread's digit.
DEVICE uint aim_counters(const operands* io, uint count, IN_SHARED place_storage* shared) {
    const uint first = sum_below(io, count, &shared->sums);
    uint place = first;
    UNROLLED_FOR (uint warp = 0; warp < WARPS; ++warp) {
        if (!has_digit()) continue;
        const uint own = shared->counters[warp][thread_index()];
        shared->counters[warp][thread_index()] = place;
        place += own;
    }
    return first;
}

DEVICE void find_places(const key_t* keys, uint shift, uint* places, IN_SHARED place_storage* shared) {
    IN_SHARED uint* counters = shared->counters[thread_index() / WARP];
    const uint lanes_below = (1u << thread_index() % WARP) - 1;
    const uint lanes_above = ~1u << thread_index() % WARP;
    FOR_EACH_ROW (row) {
        const uint digit = digit_of(keys[row], shift);
        const uint peers = warp_match(digit, &shared->match);
        places[row] = counters[digit] + popcount(peers & lanes_below);
        warp_barrier();
        if ((peers & lanes_above) == 0) counters[digit] = places[row] + 1;
        warp_barrier();
    }
}
