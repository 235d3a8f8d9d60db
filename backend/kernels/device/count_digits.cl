// Counts the values of one digit in each tile or chunk. The counts are stored by value, then by tile.
// Needs: key_t, count_t, load_key().
#include "thread/radix_key.cl"

#define PREFETCH_ITEMS 1024
#define COPIES (THREADS == 1 ? 8 : 1) // a CPU would wait for a counter that the last key has just raised

DEVICE void count_key(key_t key, uint shift, IN_SHARED uint* counters) {
    if (THREADS == 1)
        ++counters[digit_of(key, shift)];
    else
        atomic_add_shared(counters + digit_of(key, shift), 1);
}

KERNEL void count_digits(index_t n, uint shift, GLOBAL count_t* counts, index_t tile_items, OPERANDS) {
    SHARED uint counters[COPIES][RADIX];
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_chunk(block_index(), tile_items, n);

    for (uint digit = thread_index(); digit < RADIX; digit += THREADS)
        UNROLLED_FOR (uint copy = 0; copy < COPIES; ++copy)
            counters[copy][digit] = 0;
    block_barrier();

    index_t i = tile.first + thread_index();
    for (; i + COPIES <= tile.first + tile.count; i += THREADS * COPIES) {
        if (ON_HOST) prefetch_inputs(&io, i + PREFETCH_ITEMS, 1);
        key_t keys[COPIES];
        UNROLLED_FOR (uint copy = 0; copy < COPIES; ++copy)
            keys[copy] = load_key(&io, i + copy);
        UNROLLED_FOR (uint copy = 0; copy < COPIES; ++copy)
            count_key(keys[copy], shift, counters[copy]);
    }
    for (; i < tile.first + tile.count; ++i)
        count_key(load_key(&io, i), shift, counters[0]);
    block_barrier();

    for (uint digit = thread_index(); digit < RADIX; digit += THREADS) {
        uint count = 0;
        UNROLLED_FOR (uint copy = 0; copy < COPIES; ++copy)
            count += counters[copy][digit];
        counts[(index_t)digit * block_count() + block_index()] = count;
    }
}
