// Folds each FAN_IN adjacent tables, in order, into one. A block takes one tile of their slots.
// Needs: acc_t, combine(), load_total(); MARKS, and if so load_mark().
KERNEL void merge_tables(index_t tables, index_t slots, index_t pitch, GLOBAL acc_t* totals,
                         GLOBAL uchar* marks, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const uint tiles = (slots + TILE_ITEMS - 1) / TILE_ITEMS;
    const tile_t tile = nth_tile(block_index() % tiles, slots);
    const index_t merged = block_index() / tiles;
    const index_t end = min((merged + 1) * FAN_IN, tables);

    for (index_t slot = tile.first + thread_index(); slot < tile.first + tile.count; slot += THREADS) {
        acc_t total;
        bool marked = false;
        for (index_t table = merged * FAN_IN; table < end; ++table) {
            if (MARKS && !load_mark(&io, table * pitch + slot)) continue;
            const acc_t next = load_total(&io, table * pitch + slot);
            total = marked ? combine(total, next) : next;
            marked = true;
        }
        if (marked) totals[merged * pitch + slot] = total;
        if (MARKS) marks[merged * pitch + slot] = marked;
    }
}
