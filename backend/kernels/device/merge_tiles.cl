// Merges pairs of sorted runs. One block per tile of the output.
// Needs: the hooks of both runs and of the output; comes_before(); a way to the splits.
#include "block/merge_in_tile.cl"

DEVICE void load_share(const operands* io, share_t share, IN_SHARED merge_storage* shared) {
    if (share.count == TILE_ITEMS) {
        key_t keys[ROWS];
        FOR_EACH_ROW (row)
            keys[row] = load_key_of(io, skip(share, thread_index()), row * THREADS);
        FOR_EACH_ROW (row)
            shared->keys[row * THREADS + thread_index()] = keys[row];
    } else {
        ROLLED_FOR (int offset = thread_index(); offset < share.count; offset += THREADS)
            shared->keys[offset] = load_key_of(io, share, offset);
    }
}

// A thread loads all its values before it stores any, so that the loads overlap.
DEVICE void store_share(const operands* io, share_t share, IN_SHARED const merge_storage* shared) {
    const share_t rest = skip(share, thread_index());
    FOR_EACH_ROW (row)
        if ((int)(row * THREADS) < rest.count)
            store_key(io, rest.output + row * THREADS, shared->keys[row * THREADS + thread_index()]);
#if HAS_VALUES
    value_t values[ROWS];
    FOR_EACH_ROW (row)
        if ((int)(row * THREADS) < rest.count)
            values[row] = load_value_of(io, share, shared->origins[row * THREADS + thread_index()]);
    FOR_EACH_ROW (row)
        if ((int)(row * THREADS) < rest.count) store_value(io, rest.output + row * THREADS, values[row]);
#endif
}

DEVICE void copy_share(const operands* io, share_t share) {
    ROLLED_FOR (int offset = thread_index(); offset < share.count; offset += THREADS) {
        store_key(io, share.output + offset, load_key_of(io, share, offset));
#if HAS_VALUES
        store_value(io, share.output + offset, load_value_of(io, share, offset));
#endif
    }
}

KERNEL void merge_tiles(merge_pairs pairs, SPLIT_PARAMETERS, OPERANDS) {
    await_earlier_kernels();
    SHARED merge_storage shared;
    SHARED split_storage splitting;
    const operands io = BIND_OPERANDS;
    const share_t share = own_share(&io, pairs, SPLIT_ARGUMENTS, &splitting);

    if (thread_index() == 0) shared.spoilt = 0;
    load_share(&io, share, &shared);

    block_barrier();

    const runs_t runs = {0, (uint)share.left_count, (uint)share.count};
    own_items own;
    const uint left = merge_own(&io, runs, &own, &shared);
    block_barrier();
    check_split(runs, left, &shared);
    put_back(&own, &shared);
    block_barrier();

    if (shared.spoilt)
        copy_share(&io, share);
    else
        store_share(&io, share, &shared);
}
