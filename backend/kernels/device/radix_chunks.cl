// One pass of a radix sort on a CPU. Writing to 256 places in turn would thrash the caches, so the items of
// each digit value wait in a pack of their own, and go to memory a whole cache line at a time (Wassenberg and
// Sanders, 2011). Needs: count_t, and the records' hooks.
#include "thread/radix_key.cl"

typedef struct {
    key_t keys[PACK];
#if HAS_VALUES
    value_t values[PACK];
#endif
} waiting_t;

// Stores the items that go to [begin, end), which lies within one pack of the output.
DEVICE void flush_part(const operands* io, IN_SHARED const waiting_t* waiting, index_t begin, index_t end) {
    ROLLED_FOR (index_t i = begin; i < end; ++i) {
        store_key(io, i, waiting->keys[i % PACK]);
#if HAS_VALUES
        store_value(io, i, waiting->values[i % PACK]);
#endif
    }
}

DEVICE void flush_whole(const operands* io, IN_SHARED const waiting_t* waiting, index_t begin) {
    const waiting_t full = *waiting;
    store_key_pack(io, begin, full.keys);
#if HAS_VALUES
    store_value_pack(io, begin, full.values);
#endif
}

KERNEL void radix_chunks(index_t n, uint shift, GLOBAL const count_t* starts, OPERANDS) {
    SHARED waiting_t waiting[RADIX] __attribute__((aligned(64)));
    count_t begins[RADIX];
    count_t ends[RADIX];
    const operands io = BIND_OPERANDS;
    const tile_t chunk = nth_tile(block_index(), n);
    for (uint digit = 0; digit < RADIX; ++digit)
        begins[digit] = ends[digit] = starts[(index_t)digit * block_count() + block_index()];

    for (index_t i = chunk.first; i < chunk.first + chunk.count; ++i) {
        const key_t key = load_key(&io, i);
        const uint digit = digit_of(key, shift);
        const count_t to = ends[digit]++;
        waiting[digit].keys[to % PACK] = key;
#if HAS_VALUES
        waiting[digit].values[to % PACK] = load_value(&io, i);
#endif
        if (to % PACK != PACK - 1) continue;
        if (to + 1 - PACK >= begins[digit])
            flush_whole(&io, &waiting[digit], to + 1 - PACK);
        else
            flush_part(&io, &waiting[digit], begins[digit], to + 1);
    }
    for (uint digit = 0; digit < RADIX; ++digit)
        flush_part(&io, &waiting[digit], max(begins[digit], ends[digit] / PACK * PACK), ends[digit]);
}
