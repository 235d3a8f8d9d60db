// Sorts keys of few values on a CPU, by counting each and writing it so many times. One thread per chunk.
// Needs: key_t, load_key(), store_key().
#define CACHED_ITEMS 2048 // they are compared with one listed key after another

// Both kernels take the listed keys, in order, and a number for each.
KERNEL void count_listed(index_t n, index_t chunk_items, uint count, GLOBAL const ulong* listed,
                         GLOBAL ulong* totals, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const tile_t chunk = nth_chunk(block_index(), chunk_items, n);
    const index_t end = chunk.first + chunk.count;
    for (uint number = 0; number < count; ++number)
        totals[block_index() * count + number] = 0;

    for (index_t first = chunk.first; first < end; first += CACHED_ITEMS) {
        const index_t last = min(first + CACHED_ITEMS, end);
        for (uint number = 0; number < count; ++number) {
            const key_t wanted = listed[number];
            key_t found = 0;
            for (index_t i = first; i < last; ++i)
                found += load_key(&io, i) == wanted;
            totals[block_index() * count + number] += found;
        }
    }
}

KERNEL void write_listed(index_t n, index_t chunk_items, uint count, GLOBAL const ulong* listed,
                         GLOBAL const ulong* ends, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const tile_t chunk = nth_chunk(block_index(), chunk_items, n);
    index_t i = chunk.first;
    for (uint number = 0; number < count; ++number) {
        const key_t key = listed[number];
        for (const index_t end = min(ends[number], chunk.first + chunk.count); i < end; ++i)
            store_key(&io, i, key);
    }
}
