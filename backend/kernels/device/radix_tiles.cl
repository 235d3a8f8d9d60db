// One pass of a radix sort. Each block lines its tile up by a digit in shared memory, so that keys with the
// same digit go to memory together, and so do their values. The longer those stretches, the faster memory
// takes them, so tiles are as large as registers allow.
//
// Values have a second line if there is room. Otherwise they wait for the keys to leave the one line.
//
// Needs: the records' hooks; a way of finding destinations; origin_t, the signed count_t; SECTOR_ITEMS;
//        STAGES_VALUES; HAS_TWO_LINES; LINE_BYTES, the size of the shared memory that the launch gives.
#include "block/place_keys.cl"
#include "block/prefetch_tile.cl"

// What crosses shared memory for a value: the value, or else its offset in the tile.
#if HAS_VALUES && STAGES_VALUES
typedef value_t message_t;
#define WRAP(io, tile, offset) load_value(io, (tile).first + (offset))
#define UNWRAP(io, tile, message) (message)
#elif HAS_VALUES
typedef ushort message_t;
#define WRAP(io, tile, offset) (offset)
#define UNWRAP(io, tile, message) load_value(io, (tile).first + (message))
#endif

typedef union {
    place_storage placing;
    struct {
        key_t keys[TILE_ITEMS];
#if HAS_TWO_LINES
        message_t messages[TILE_ITEMS];
#endif
    };
#if HAS_VALUES && !HAS_TWO_LINES
    message_t messages[TILE_ITEMS];
#endif
} line_storage;

typedef char line_must_fit[sizeof(line_storage) <= LINE_BYTES ? 1 : -1];

// The warps store the line in steps. Memory is slow to take part of a sector, so the steps overlap, and each
// item goes with the step in which its sector begins.
#define STRIDE (WARP + 1 - SECTOR_ITEMS)
#define STEPS ((TILE_ITEMS + SECTOR_ITEMS - 2) / (WARPS * STRIDE) + 1)
#define FOR_EACH_STEP(step) UNROLLED_FOR (uint step = 0; step < STEPS; ++step)

// It is negative for the first lanes of the first step.
DEVICE int place_at(uint step) {
    return (step * WARPS + thread_index() / WARP) * STRIDE + thread_index() % WARP + 1 - SECTOR_ITEMS;
}

// Only the first and the last step reach beyond a full tile, given as many warps as a sector has items.
DEVICE bool is_live(tile_t tile, uint step) {
    const bool is_inner = SECTOR_ITEMS == 1 || (WARPS >= SECTOR_ITEMS && step > 0 && step + 1 < STEPS);
    return (tile.count == TILE_ITEMS && is_inner) || (uint)place_at(step) < tile.count;
}

DEVICE bool is_own(index_t destination) {
    return thread_index() % WARP - (uint)destination % SECTOR_ITEMS < STRIDE;
}

// An item goes to the origin of its digit, which may be negative, plus its place.
DEVICE index_t destination_of(origin_t origin, uint step) {
    return (index_t)origin + place_at(0) + step * WARPS * STRIDE;
}

#if HAS_VALUES
DEVICE void line_up_values(const operands* io, tile_t tile, const uint* places,
                           IN_SHARED line_storage* line) {
    FOR_EACH_ROW (row)
        if (tile.count == TILE_ITEMS || offset_in(row) < tile.count)
            line->messages[places[row]] = WRAP(io, tile, (index_t)offset_in(0) + row * WARP);
}

DEVICE void store_message(const operands* io, tile_t tile, origin_t origin, uint step,
                          IN_SHARED const line_storage* line) {
    const index_t destination = destination_of(origin, step);
    const message_t message = line->messages[place_at(step)];
    if (is_own(destination)) store_value(io, destination, UNWRAP(io, tile, message));
}

DEVICE void store_messages(const operands* io, tile_t tile, const origin_t* origins,
                           IN_SHARED const line_storage* line) {
    FOR_EACH_STEP (step)
        if (is_live(tile, step)) store_message(io, tile, origins[step], step, line);
}
#endif

// Gives the origin of each of this thread's places.
DEVICE void store_lines(const operands* io, tile_t tile, uint shift, IN_SHARED const origin_t* digit_origins,
                        origin_t* origins, IN_SHARED const line_storage* line) {
    FOR_EACH_STEP (step) {
        if (!is_live(tile, step)) continue;
        const key_t key = line->keys[place_at(step)];
        origins[step] = digit_origins[digit_of(key, shift)];
        const index_t destination = destination_of(origins[step], step);
        if (is_own(destination)) store_key(io, destination, key);
#if HAS_TWO_LINES
        store_message(io, tile, origins[step], step, line);
#endif
    }
}

// Makes the call with the tile under that name. A full one gets a copy of the code that has no checks.
#define WITH_TILE(tile, name, call)        \
    if ((tile).count == TILE_ITEMS) {      \
        const tile_t name = as_full(tile); \
        call;                              \
    } else {                               \
        const tile_t name = (tile);        \
        call;                              \
    }

KERNEL void radix_tiles(index_t n, uint shift, DESTINATION_PARAMETERS, SIZED_SHARED_PARAMETER OPERANDS) {
    await_earlier_kernels_and_hold_next();
    SIZED_SHARED(line_storage, line);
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
    clear_counters(&line->placing);
    block_barrier();
    count_keys(keys, shift, &line->placing);
    block_barrier();

    const uint count = digit_count(&line->placing);
    if (has_digit()) offer_count(targets, number, count);
    const uint first_place = aim_counters(&io, count, &line->placing);
    block_barrier();

    uint places[ROWS];
    find_places(keys, same_shift, places, &line->placing);
    block_barrier();

    FOR_EACH_ROW (row)
        line->keys[places[row]] = keys[row];
#if HAS_TWO_LINES
    WITH_TILE(tile, own, line_up_values(&io, own, places, line));
#endif
    if (has_digit()) digit_origins[thread_index()] = find_start(targets, number, shift, count) - first_place;
    block_barrier();

    origin_t origins[STEPS];
    WITH_TILE(tile, own, store_lines(&io, own, shift, digit_origins, origins, line));
#if HAS_VALUES && !HAS_TWO_LINES
    block_barrier();
    WITH_TILE(tile, own, line_up_values(&io, own, places, line));
    block_barrier();
    WITH_TILE(tile, own, store_messages(&io, own, origins, line));
#endif
}
