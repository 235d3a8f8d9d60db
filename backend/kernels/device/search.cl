// Adds to each needle's position the number of sorted keys that lie before it. A thread searches for a pack
// of needles in step, without branches, so that their loads overlap. It serves tiles and chunks alike.
//
// It searches the samples first, which are the last of every `stride` keys, and then the keys between two of
// them. With a stride of 1, the samples are the keys.
//
// Needs: key_t, load_sorted(), load_sample(), load_needle(), load_position(), store_position(),
//        comes_before(); UPPER, whether equivalent keys count as before.
DEVICE bool lies_before(const operands* io, key_t key, key_t needle) {
    return UPPER ? !comes_before(io, needle, key) : comes_before(io, key, needle) != 0;
}

// Each answer lies in [found, found + range].
DEVICE void narrow_down(const operands* io, bool in_samples, index_t range, const key_t* needles,
                        index_t* found) {
    for (; range > 0; range /= 2) {
        const index_t step = range - range / 2;
        FOR_EACH_IN_PACK (k) {
            const index_t probe = found[k] + step - 1;
            const key_t key = in_samples ? load_sample(io, probe) : load_sorted(io, probe);
            found[k] += step & -(index_t)lies_before(io, key, needles[k]);
        }
    }
}

KERNEL void search(index_t n, index_t sorted_size, index_t samples, index_t stride, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_tile(block_index(), n);

    ROLLED_FOR (uint first = thread_index(); first < tile.count; first += THREADS * PACK) {
        key_t needles[PACK];
        index_t found[PACK];
        FOR_EACH_IN_PACK (k) {
            needles[k] = load_needle(&io, tile.first + min(first + k * THREADS, tile.count - 1));
            found[k] = 0;
        }
        narrow_down(&io, true, samples, needles, found);
        FOR_EACH_IN_PACK (k)
            found[k] = min(found[k] * stride, sorted_size - (stride - 1));
        narrow_down(&io, false, stride - 1, needles, found);

        FOR_EACH_IN_PACK (k) {
            const index_t i = tile.first + first + k * THREADS;
            if (first + k * THREADS < tile.count) store_position(&io, i, load_position(&io, i) + found[k]);
        }
    }
}
