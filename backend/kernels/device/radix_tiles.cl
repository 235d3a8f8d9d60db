// One pass of a radix sort. Each block lines its tile up by a digit in shared memory, so that keys with the
// same digit go to memory together; the values then take the same way. The longer those stretches, the faster
// memory takes them, so tiles are as large as registers allow, and may cross the line in several rounds.
//
// Needs: the records' hooks; a way of finding destinations; origin_t, the signed count_t; LINE_ROWS.
#include "block/place_keys.cl"
#include "block/prefetch_tile.cl"

#define LINE_ITEMS (LINE_ROWS * THREADS)
#define FOR_EACH_ROUND(first) UNROLLED_FOR (uint first = 0; first < ROWS; first += LINE_ROWS)
#define FOR_EACH_LINE_ROW(row, first) UNROLLED_FOR (uint row = first; row < first + LINE_ROWS; ++row)

// What crosses the line for a value: the value, or else its offset in the tile.
#if HAS_VALUES && STAGES_VALUES
typedef value_t message_t;
#define WRAP(io, tile, offset) load_value(io, (tile).first + (offset))
#define UNWRAP(io, tile, message) (message)
#elif HAS_VALUES
typedef ushort message_t;
#define WRAP(io, tile, offset) (offset)
#define UNWRAP(io, tile, message) load_value(io, (tile).first + (message))
#else
typedef key_t message_t;
#endif

typedef union {
    place_storage placing;
    key_t keys[LINE_ITEMS];
    message_t messages[LINE_ITEMS];
} line_storage;

// Where a place lies in the line of the round that begins with row `first`.
DEVICE uint in_line(uint place, uint first) {
    return place - first * THREADS;
}

DEVICE bool is_in_round(uint place, uint first) {
    return LINE_ROWS == ROWS || in_line(place, first) < LINE_ITEMS;
}

// Threads store the places in turn.
DEVICE bool is_stored(tile_t tile, uint row) {
    return tile.count == TILE_ITEMS || (int)(row * THREADS) < (int)(tile.count - thread_index());
}

// An item goes to the origin of its digit, which may be negative, plus its place.
DEVICE index_t destination(origin_t origin, uint row) {
    return (index_t)origin + thread_index() + row * THREADS;
}

// Gives the origin of each place that this thread stores.
DEVICE void store_keys(const operands* io, tile_t tile, uint shift, uint first,
                       IN_SHARED const origin_t* digit_origins, origin_t* origins,
                       IN_SHARED const line_storage* line) {
    FOR_EACH_LINE_ROW (row, first) {
        const key_t key = line->keys[(row - first) * THREADS + thread_index()];
        origins[row] = digit_origins[digit_of(key, shift)];
        if (is_stored(tile, row)) store_key(io, destination(origins[row], row), key);
    }
}

DEVICE void move_keys(const operands* io, tile_t tile, uint shift, const key_t* keys, const uint* places,
                      IN_SHARED const origin_t* digit_origins, origin_t* origins,
                      IN_SHARED line_storage* line) {
    FOR_EACH_ROUND (first) {
        block_barrier();
        FOR_EACH_ROW (row)
            if (is_in_round(places[row], first)) line->keys[in_line(places[row], first)] = keys[row];
        block_barrier();
        if (tile.count == TILE_ITEMS)
            store_keys(io, as_full(tile), shift, first, digit_origins, origins, line);
        else
            store_keys(io, tile, shift, first, digit_origins, origins, line);
    }
}

#if HAS_VALUES
DEVICE void line_up_values(const operands* io, tile_t tile, const uint* places, uint first,
                           IN_SHARED line_storage* line) {
    FOR_EACH_ROW (row) {
        if (tile.count != TILE_ITEMS && offset_in(row) >= tile.count) continue;
        const message_t message = WRAP(io, tile, (index_t)offset_in(0) + row * WARP);
        if (is_in_round(places[row], first)) line->messages[in_line(places[row], first)] = message;
    }
}

DEVICE void move_values(const operands* io, tile_t tile, const uint* places, const origin_t* origins,
                        IN_SHARED line_storage* line) {
    FOR_EACH_ROUND (first) {
        block_barrier();
        if (tile.count == TILE_ITEMS)
            line_up_values(io, as_full(tile), places, first, line);
        else
            line_up_values(io, tile, places, first, line);
        block_barrier();
        FOR_EACH_LINE_ROW (row, first) {
            const message_t message = line->messages[(row - first) * THREADS + thread_index()];
            if (is_stored(tile, row))
                store_value(io, destination(origins[row], row), UNWRAP(io, tile, message));
        }
    }
}
#endif

KERNEL void radix_tiles(index_t n, uint shift, DESTINATION_PARAMETERS, OPERANDS) {
    SHARED line_storage line;
    SHARED origin_t digit_origins[RADIX];
    SHARED uint ticket;
    SHARED uint same_shift; // or the compiler would keep each key's digit in a register from count_keys on
    const operands io = BIND_OPERANDS;
    const destinations targets = BIND_DESTINATIONS;

    const uint number = take_tile(targets, &ticket);
    const tile_t tile = nth_tile(number, n);
    key_t keys[ROWS];
    load_keys(&io, tile, keys);
    prefetch_ahead(&io, tile, n);

    if (thread_index() == 0) same_shift = shift;
    clear_counters(&line.placing);
    block_barrier();
    count_keys(keys, shift, &line.placing);
    block_barrier();

    const uint count = digit_count(&line.placing);
    if (has_digit()) offer_count(targets, number, count);
    const uint first_place = aim_counters(&io, count, &line.placing);
    block_barrier();

    uint places[ROWS];
    find_places(keys, same_shift, places, &line.placing);

    if (has_digit()) digit_origins[thread_index()] = find_start(targets, number, shift, count) - first_place;

    origin_t origins[ROWS];
    move_keys(&io, tile, shift, keys, places, digit_origins, origins, &line);
#if HAS_VALUES
    move_values(&io, tile, places, origins, &line);
#endif
}
