// Adds to each needle's position the number of sorted keys that lie before it. A thread searches for a pack
// of needles in step, without branches, so that their loads overlap. It serves tiles and chunks alike.
//
// It searches the samples before the keys between two of them. Samples are the last of every `stride` keys;
// with a stride of 1, they are the keys. On a GPU it begins with pivots, the last of every `span` samples,
// which the block fetches into shared memory all at once.
//
// Needs: key_t, load_sorted(), load_sample(), load_needle(), load_position(), store_position(),
//        comes_before(); UPPER, whether equivalent keys count as before; PIVOTS, of which there may be none.
DEVICE bool lies_before(const operands* io, key_t key, key_t needle) {
    return UPPER ? !comes_before(io, needle, key) : comes_before(io, key, needle) != 0;
}

enum { IN_PIVOTS, IN_SAMPLES, IN_KEYS };

// Each answer lies in [found, found + range].
DEVICE void narrow_down(const operands* io, uint level, index_t range, IN_SHARED const key_t* pivots,
                        const key_t* needles, index_t* found) {
    for (; range > 0; range /= 2) {
        const index_t step = range - range / 2;
        FOR_EACH_IN_PACK (k) {
            const index_t probe = found[k] + step - 1;
            const key_t key = level == IN_PIVOTS    ? pivots[(uint)probe]
                              : level == IN_SAMPLES ? load_sample(io, probe)
                                                    : load_sorted(io, probe);
            found[k] += step & -(index_t)lies_before(io, key, needles[k]);
        }
    }
}

// Goes on from the last of every `stride` among `size` things to all of them.
DEVICE void descend(index_t stride, index_t size, index_t* found) {
    FOR_EACH_IN_PACK (k)
        found[k] = min(found[k] * stride, size - (stride - 1));
}

KERNEL void search(index_t n, index_t sorted_size, index_t samples, index_t stride, index_t span,
                   uint pivot_count, OPERANDS) {
    await_earlier_kernels();
    SHARED key_t pivots[PIVOTS > 0 ? PIVOTS : 1];
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_tile(block_index(), n);
#if PIVOTS > 0
    UNROLLED_FOR (uint row = 0; row < (PIVOTS + THREADS - 1) / THREADS; ++row) {
        const uint pivot = row * THREADS + thread_index();
        if (pivot < pivot_count) pivots[pivot] = load_sample(&io, (pivot + 1) * span - 1);
    }
    block_barrier();
#endif

    ROLLED_FOR (uint first = thread_index(); first < tile.count; first += THREADS * PACK) {
        key_t needles[PACK];
        index_t found[PACK];
        FOR_EACH_IN_PACK (k) {
            needles[k] = load_needle(&io, tile.first + min(first + k * THREADS, tile.count - 1));
            found[k] = 0;
        }
        if (PIVOTS > 0) {
            narrow_down(&io, IN_PIVOTS, pivot_count, pivots, needles, found);
            descend(span, samples, found);
        }
        narrow_down(&io, IN_SAMPLES, span - 1, pivots, needles, found);
        descend(stride, sorted_size, found);
        narrow_down(&io, IN_KEYS, stride - 1, pivots, needles, found);

        FOR_EACH_IN_PACK (k) {
            const index_t i = tile.first + first + k * THREADS;
            if (first + k * THREADS < tile.count) store_position(&io, i, load_position(&io, i) + found[k]);
        }
    }
}
