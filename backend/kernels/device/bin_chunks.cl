// Folds each stretch of items, in order, into a bin set of its own. One thread per stretch.
// Needs: what bin_items.cl does; MARKS, whether to mark the bins that get an item. Without marks, totals
// start from zero.
#include "thread/bin_items.cl"

struct bin_set_t {
    bin_t bins;
    GLOBAL acc_t* totals;
    GLOBAL uchar* marks;
};

DEVICE void add_to_bin(const operands* io, const bin_set_t* set, bin_t bin, acc_t value) {
    if (bin >= set->bins) return;
    if (!MARKS || set->marks[bin])
        value = combine(io, set->totals[bin], value);
    else
        set->marks[bin] = 1;
    set->totals[bin] = value;
}

KERNEL void bin_chunks(index_t n, index_t stretch, index_t bins, index_t pitch, GLOBAL acc_t* totals,
                       GLOBAL uchar* marks, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const index_t first = block_index() * pitch;
    const bin_set_t set = {(bin_t)bins, totals + first, MARKS ? marks + first : marks};

    for (index_t bin = 0; bin < bins; ++bin) {
#if MARKS
        set.marks[bin] = 0;
#else
        set.totals[bin] = 0;
#endif
    }
    add_stretch(&io, &set, block_index(), stretch, n, 0, 1);
}
