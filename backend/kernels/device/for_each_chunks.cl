// Stores each item of an expression. One thread per chunk.
// Needs: value_t, load_value(), store_target().
KERNEL void for_each_chunks(index_t n, index_t chunk_items, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const tile_t chunk = nth_chunk(block_index(), chunk_items, n);
    const index_t end = chunk.first + chunk.count;

    index_t i = chunk.first;
    for (; i + PACK <= end; i += PACK) {
        value_t values[PACK];
        load_value_pack(&io, i, values);
        store_target_pack(&io, i, values);
    }
    ROLLED_FOR (; i < end; ++i)
        store_target(&io, i, load_value(&io, i));
}
