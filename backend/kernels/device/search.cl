// Adds to each needle's position the number of sorted keys that lie before it. A thread searches for a pack
// of needles in step, without branches, so that their loads overlap. It serves tiles and chunks alike.
// Needs: key_t, load_sorted(), load_needle(), load_position(), store_position(), comes_before(); UPPER,
//        whether equivalent keys count as before.
DEVICE bool lies_before(key_t key, key_t needle) {
    return UPPER ? !comes_before(needle, key) : comes_before(key, needle) != 0;
}

KERNEL void search(index_t n, index_t sorted_size, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_tile(block_index(), n);

    ROLLED_FOR (uint first = thread_index(); first < tile.count; first += THREADS * PACK) {
        key_t needles[PACK];
        index_t found[PACK];
        FOR_EACH_IN_PACK (k) {
            needles[k] = load_needle(&io, tile.first + min(first + k * THREADS, tile.count - 1));
            found[k] = 0;
        }
        // Each answer lies in [found, found + range].
        for (index_t range = sorted_size; range > 0; range /= 2) {
            const index_t step = range - range / 2;
            FOR_EACH_IN_PACK (k)
                found[k] += step & -(index_t)lies_before(load_sorted(&io, found[k] + step - 1), needles[k]);
        }
        FOR_EACH_IN_PACK (k) {
            const index_t i = tile.first + first + k * THREADS;
            if (first + k * THREADS < tile.count) store_position(&io, i, load_position(&io, i) + found[k]);
        }
    }
}
