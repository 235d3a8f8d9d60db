// Folds each FAN_IN adjacent bin sets, in order, into one. A block takes one tile of their bins.
// Needs: acc_t, combine(), load_total(); MARKS, and if so load_mark().
KERNEL void merge_bins(index_t sets, index_t bins, index_t pitch, GLOBAL acc_t* totals, GLOBAL uchar* marks,
                       OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    const uint tiles = (bins + TILE_ITEMS - 1) / TILE_ITEMS;
    const tile_t tile = nth_tile(block_index() % tiles, bins);
    const index_t merged = block_index() / tiles;
    const index_t end = min((merged + 1) * FAN_IN, sets);

    // Timing may have numbered the bins, so all of them go through one copy of the operator.
    ROLLED_FOR (index_t bin = tile.first + thread_index(); bin < tile.first + tile.count; bin += THREADS) {
        acc_t total;
        bool marked = false;
        for (index_t set = merged * FAN_IN; set < end; ++set) {
            if (MARKS && !load_mark(&io, set * pitch + bin)) continue;
            const acc_t next = load_total(&io, set * pitch + bin);
            total = marked ? combine(&io, total, next) : next;
            marked = true;
        }
        if (marked) totals[merged * pitch + bin] = total;
        if (MARKS) marks[merged * pitch + bin] = marked;
    }
}
