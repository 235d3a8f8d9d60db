// Finds the split of each tile of a merge, by a search across the merge path (Odeh and others, 2012).
//
// Under a comparator that is no order, neighbouring splits may cross, and items would be lost. So each block
// also finds the next block's first split, and marks them as unusable unless every tile's share is sound.
// Needs: comes_before(); WAYS, into how many parts a step of the search cuts its range.
#include "thread/merge_pairs.cl"

// Ties go to the left run.
DEVICE index_t find_split(const operands* io, merge_pairs pairs, pair_t pair, index_t first) {
    index_t low = first - min(first - pair.begin, pair.end - pair.middle);
    index_t high = min(first, pair.middle);
    while (low < high) {
        const index_t start = low;
        const index_t size = high - low;
        UNROLLED_FOR (uint way = WAYS - 1; way > 0; --way) {
            const index_t left = start + size * way / WAYS;
            const index_t right = pair.middle + (first - left - 1);
            const bool is_beyond = comes_before(io, load_right_key(io, pairs.right_origin + right),
                                                load_left_key(io, pairs.left_origin + left));
            high = is_beyond ? left : high;
            low = is_beyond ? start : max(low, left + 1);
        }
    }
    return low;
}

KERNEL void find_splits(merge_pairs pairs, GLOBAL index_t* splits, GLOBAL uint* board, OPERANDS) {
    await_earlier_kernels();
    SHARED index_t found[TILE_ITEMS];
    const operands io = BIND_OPERANDS;

    for (uint place = thread_index(); place < TILE_ITEMS; place += THREADS) {
        const uint number = block_index() * (TILE_ITEMS - 1) + place;
        const index_t first = (index_t)number * MERGED_ITEMS;
        if (first < pairs.n) found[place] = find_split(&io, pairs, pair_of(pairs, number), first);
    }
    block_barrier();
    for (uint place = thread_index(); place + 1 < TILE_ITEMS; place += THREADS) {
        const uint number = block_index() * (TILE_ITEMS - 1) + place;
        const index_t first = (index_t)number * MERGED_ITEMS;
        if (first >= pairs.n) return;
        const index_t split = splits[number] = found[place];
        if (first + MERGED_ITEMS < pair_of(pairs, number).end && found[place + 1] - split > MERGED_ITEMS)
            atomic_write_half(board + UNUSABLE_MARK, pairs.epoch);
    }
}
