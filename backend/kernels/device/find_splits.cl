// Finds the split of each tile of a merge, by a binary search across the merge path (Odeh and others, 2012).
//
// Under a comparator that is no order, neighbouring splits may cross, and items would be lost. So each block
// also finds the next block's first split, and marks them as unusable unless every tile's share is sound.
// Needs: comes_before().
#include "thread/merge_pairs.cl"

// Ties go to the left run.
DEVICE index_t find_split(const operands* io, merge_pairs pairs, pair_t pair, index_t first) {
    index_t low = first - min(first - pair.begin, pair.end - pair.middle);
    index_t high = min(first, pair.middle);
    while (low < high) {
        const index_t left = low + (high - low) / 2;
        const index_t right = pair.middle + (first - left - 1);
        if (comes_before(load_right_key(io, pairs.right_origin + right),
                         load_left_key(io, pairs.left_origin + left)))
            high = left;
        else
            low = left + 1;
    }
    return low;
}

KERNEL void find_splits(merge_pairs pairs, GLOBAL index_t* splits, GLOBAL uint* board, OPERANDS) {
    SHARED index_t found[THREADS];
    const operands io = BIND_OPERANDS;
    const uint number = block_index() * (THREADS - 1) + thread_index();
    const index_t first = (index_t)number * MERGED_ITEMS;
    const pair_t pair = pair_of(pairs, number);

    if (first < pairs.n) found[thread_index()] = find_split(&io, pairs, pair, first);
    block_barrier();
    if (first < pairs.n && thread_index() + 1 < THREADS) {
        const index_t split = splits[number] = found[thread_index()];
        if (first + MERGED_ITEMS < pair.end && found[thread_index() + 1] - split > MERGED_ITEMS)
            atomic_write_half(board + UNUSABLE_MARK, pairs.epoch);
    }
}
