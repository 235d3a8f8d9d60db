// Stores each item of an expression. One block per tile.
// Needs: value_t, load_value(), store_target().
KERNEL void for_each_tiles(index_t n, OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_tile(block_index(), n);

    if (tile.count == TILE_ITEMS) {
        const index_t first = pack_start(tile, thread_index());
        value_t values[ROWS][PACK];
        FOR_EACH_ROW (row)
            load_value_pack(&io, first + row * THREADS * PACK, values[row]);
        FOR_EACH_ROW (row)
            store_target_pack(&io, first + row * THREADS * PACK, values[row]);
    } else {
        ROLLED_FOR (uint i = thread_index(); i < tile.count; i += THREADS)
            store_target(&io, tile.first + i, load_value(&io, tile.first + i));
    }
}
