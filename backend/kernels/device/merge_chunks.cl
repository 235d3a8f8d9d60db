// Merges pairs of sorted runs. One thread per chunk of the output.
// Needs: the hooks of both runs and of the output; comes_before(); a way to the splits.
#include "thread/merge_in_chunk.cl"

KERNEL void merge_chunks(merge_pairs pairs, SPLIT_PARAMETERS, OPERANDS) {
    LARGE_SHARED(two_sides, sides);
    SHARED split_storage splitting;
    const operands io = BIND_OPERANDS;
    const share_t share = own_share(&io, pairs, SPLIT_ARGUMENTS, &splitting);

    for (long i = 0; i < share.left_count; ++i)
        sides[0][i] = LOAD_RECORD(load_left, &io, share.left + i);
    for (long i = share.left_count; i < share.count; ++i)
        sides[0][i] = LOAD_RECORD(load_right, &io, share.right + i);
    merge_records(&io, sides[0], 0, share.left_count, share.count, sides[1]);
    store_records(&io, share.output, sides[1], share.count);
}
