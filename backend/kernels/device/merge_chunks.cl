// Merges pairs of sorted runs. One thread per chunk of the output.
// Needs: the hooks of the left runs, of the right runs and of the output; comes_before().
#include "thread/merge_in_chunk.cl"
#include "thread/merge_pairs.cl"

DEVICE record_t load_record(const operands* io, share_t share, uint offset) {
    record_t record;
    record.key = load_key_of(io, share, offset);
#if HAS_VALUES
    record.value = load_value_of(io, share, offset);
#endif
    return record;
}

KERNEL void merge_chunks(merge_pairs pairs, GLOBAL const index_t* splits, GLOBAL const uint* unusable,
                         OPERANDS) {
    SHARED record_t sides[2][TILE_ITEMS];
    const operands io = BIND_OPERANDS;
    const share_t share = share_of(pairs, block_index(), splits, *unusable);

    // A loop for each run, which the compiler turns into vector instructions.
    for (uint offset = 0; offset < share.left_count; ++offset)
        sides[0][offset] = load_record(&io, share, offset);
    for (uint offset = share.left_count; offset < share.count; ++offset)
        sides[0][offset] = load_record(&io, share, offset);
    merge_records(sides[0], 0, share.left_count, share.count, sides[1]);
    store_records(&io, share.output, sides[1], share.count);
}
