// Takes items to the bins of a set. The file that includes this one says what a bin set is.
// Needs: acc_t, combine(), load_value(); bin_t, load_bin().
typedef struct bin_set_t bin_set_t;

// Ignores a bin that lies outside the bin set.
DEVICE void add_to_bin(const operands* io, const bin_set_t* set, bin_t bin, acc_t value);

// Updates of one bin wait for each other, so a pack whose items share a bin makes only one.
DEVICE void add_pack_to_bins(const operands* io, const bin_set_t* set, const bin_t* bins,
                             const acc_t* values) {
    bin_t differences = 0;
    FOR_EACH_IN_PACK (k)
        differences |= bins[k] ^ bins[0];

    if (differences == 0) {
        acc_t total = values[0];
        UNROLLED_FOR (uint k = 1; k < PACK; ++k)
            total = combine(io, total, values[k]);
        add_to_bin(io, set, bins[0], total);
    } else {
        FOR_EACH_IN_PACK (k)
            add_to_bin(io, set, bins[k], values[k]);
    }
}

// Adds the items of the stretch with this number. `threads` threads share them; a lone one goes in order.
DEVICE void add_stretch(const operands* io, const bin_set_t* set, index_t number, index_t stretch, index_t n,
                        uint thread, uint threads) {
    const index_t end = min((number + 1) * stretch, n);
    index_t i = min(number * stretch, end);
    for (; i + threads * ROWS * PACK <= end; i += threads * ROWS * PACK) {
        bin_t bins[ROWS][PACK];
        acc_t values[ROWS][PACK];
        FOR_EACH_ROW (row) {
            load_bin_pack(io, i + (row * threads + thread) * PACK, bins[row]);
            load_value_pack(io, i + (row * threads + thread) * PACK, values[row]);
        }
        if (ON_HOST) prefetch_inputs(io, i + 64 * PACK, PACK);
        FOR_EACH_ROW (row)
            add_pack_to_bins(io, set, bins[row], values[row]);
    }
#if THREADS > 1
    // Each round of a rolled loop waits for memory, so the rest goes in packs too.
    const index_t packs_end = end - (end - i) % PACK;
    ROLLED_FOR (i += thread * PACK; i < packs_end; i += threads * PACK) {
        bin_t bins[PACK];
        acc_t values[PACK];
        load_bin_pack(io, i, bins);
        load_value_pack(io, i, values);
        add_pack_to_bins(io, set, bins, values);
    }
    i = packs_end;
#endif
    ROLLED_FOR (i += thread; i < end; i += threads)
        add_to_bin(io, set, load_bin(io, i), load_value(io, i));
}
