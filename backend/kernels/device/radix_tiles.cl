// One pass of a radix sort. Each block lines its tile up by a digit in shared memory, so that keys with the
// same digit go to memory together. The values then take the same way. Needs: key_t, load_key(), store_key(),
// a way of finding destinations; if HAS_VALUES, value_t, load_value(),
//        store_value() and STAGES_VALUES.
#include "block/prefetch_tile.cl"
#include "block/rank_tile.cl"

// What crosses the line for a value: the value, or else its offset in the tile.
#if HAS_VALUES && STAGES_VALUES
typedef value_t parcel_t;
#define WRAP(io, tile, offset) load_value(io, (tile).first + (offset))
#define UNWRAP(io, tile, parcel) (parcel)
#elif HAS_VALUES
typedef ushort parcel_t;
#define WRAP(io, tile, offset) (offset)
#define UNWRAP(io, tile, parcel) load_value(io, (tile).first + (parcel))
#else
typedef key_t parcel_t;
#endif

typedef struct {
    union {
        key_t keys[TILE_ITEMS];
        parcel_t parcels[TILE_ITEMS];
    } line;
    count_t origins[RADIX]; // a key goes to its digit's origin plus its place in the line
} line_storage;

// Keeps each key's digit above its entry in `places`, for the values.
DEVICE void store_keys(const operands* io, tile_t tile, uint shift, uint* places,
                       IN_SHARED const line_storage* shared) {
    FOR_EACH_ROW (row) {
        const uint place = row * THREADS + thread_index();
        const key_t key = shared->line.keys[place];
        const uint digit = digit_of(key, shift);
        if (place < tile.count) store_key(io, shared->origins[digit] + place, key);
        places[row] |= digit << 16;
    }
}

#if HAS_VALUES
DEVICE void load_parcels(const operands* io, tile_t tile, parcel_t* parcels) {
    const tile_t own = {tile.first + offset_in(0), 0};
    FOR_EACH_ROW (row)
        parcels[row] = STAGES_VALUES && tile.count == TILE_ITEMS
                           ? WRAP(io, own, row * WARP)
                           : WRAP(io, tile, min(offset_in(row), tile.count - 1));
}

DEVICE void move_values(const operands* io, tile_t tile, const parcel_t* parcels, const uint* places,
                        IN_SHARED line_storage* shared) {
    block_barrier();
    FOR_EACH_ROW (row)
        shared->line.parcels[places[row] & 0xffff] = parcels[row];
    block_barrier();
    FOR_EACH_ROW (row) {
        const uint place = row * THREADS + thread_index();
        if (place < tile.count)
            store_value(io, shared->origins[places[row] >> 16] + place,
                        UNWRAP(io, tile, shared->line.parcels[place]));
    }
}
#endif

KERNEL void radix_tiles(index_t n, uint shift, DESTINATION_PARAMETERS, OPERANDS) {
    SHARED rank_storage ranks;
    SHARED line_storage line;
    SHARED uint ticket;
    const operands io = BIND_OPERANDS;
    const destinations targets = BIND_DESTINATIONS;

    clear_counters(&ranks);
    const uint number = take_tile(targets, &ticket);
    const tile_t tile = nth_tile(number, n);
    key_t keys[ROWS];
    load_keys(&io, tile, keys);
    prefetch_ahead(&io, tile, n);
    count_keys(keys, shift, &ranks);
    block_barrier();

    const uint count = digit_count(&ranks);
    if (has_digit()) offer_count(targets, number, count);
    const uint first_place = aim_counters(count, &ranks);
    block_barrier();

    uint places[ROWS];
    line_up_keys(keys, shift, line.line.keys, places, &ranks);
#if HAS_VALUES
    parcel_t parcels[ROWS];
    if (tile.count == TILE_ITEMS)
        load_parcels(&io, as_full(tile), parcels);
    else
        load_parcels(&io, tile, parcels);
#endif
    if (has_digit()) line.origins[thread_index()] = find_start(targets, number, shift, count) - first_place;
    block_barrier();

    if (tile.count == TILE_ITEMS)
        store_keys(&io, as_full(tile), shift, places, &line);
    else
        store_keys(&io, tile, shift, places, &line);
#if HAS_VALUES
    move_values(&io, tile, parcels, places, &line);
#endif
}
