// Merges pairs of sorted runs. One block per tile of the output.
// Needs: the hooks of the left runs, of the right runs and of the output; comes_before().
#include "block/merge_in_tile.cl"
#include "thread/merge_pairs.cl"

DEVICE void load_share(const operands* io, share_t share, IN_SHARED merge_storage* shared) {
    key_t keys[ROWS];
    FOR_EACH_ROW (row)
        keys[row] = load_key_of(io, share, min(row * THREADS + thread_index(), share.count - 1));
    FOR_EACH_ROW (row)
        shared->keys[row * THREADS + thread_index()] = keys[row];
}

DEVICE void store_item(const operands* io, share_t share, uint offset, key_t key, uint origin) {
    store_key(io, share.output + offset, key);
#if HAS_VALUES
    store_value(io, share.output + offset, load_value_of(io, share, origin));
#endif
}

KERNEL void merge_tiles(merge_pairs pairs, GLOBAL const index_t* splits, GLOBAL const uint* unusable,
                        OPERANDS) {
    SHARED merge_storage shared;
    const operands io = BIND_OPERANDS;
    const share_t share = share_of(pairs, block_index(), splits, *unusable);

    if (thread_index() == 0) shared.spoilt = 0;
    load_share(&io, share, &shared);
    block_barrier();

    const runs_t runs = {0, share.left_count, share.count};
    own_items own;
    const uint left = merge_own(runs, &own, &shared);
    block_barrier();
    check_split(runs, left, &shared);
    put_back(&own, &shared);
    block_barrier();

    if (shared.spoilt) {
        ROLLED_FOR (uint offset = thread_index(); offset < share.count; offset += THREADS)
            store_item(&io, share, offset, load_key_of(&io, share, offset), offset);
    } else {
        FOR_EACH_ROW (row) {
            const uint offset = row * THREADS + thread_index();
            if (offset < share.count)
                store_item(&io, share, offset, shared.keys[offset], shared.origins[HAS_VALUES ? offset : 0]);
        }
    }
}
