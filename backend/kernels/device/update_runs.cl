// Updates items of a vector with each of their values in turn. The values are sorted by the place that they
// are for, and the thread that has the first of a run takes them all. One block per tile. Needs: item_t,
// load_place(), load_value(), load_old(), updated(), store_target().
KERNEL void update_runs(index_t n, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_tile(block_index(), n);
    ROLLED_FOR (index_t first = tile.first + thread_index(); first < tile.first + tile.count;
                first += THREADS) {
        const index_t place = load_place(&io, first);
        if (first > 0 && load_place(&io, first - 1) == place) continue;
        item_t item = load_old(&io, place);
        for (index_t i = first; i < n && load_place(&io, i) == place; ++i)
            item = updated(&io, i, item, load_value(&io, i));
        store_target(&io, place, item);
    }
}
