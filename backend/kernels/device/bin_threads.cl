// Few bins on a GPU, for any operator. Each thread folds a stretch of items, in order, into a
// bin set of its own in shared memory; then the block folds those bin sets, in order, into one.
// Needs: what bin_items.cl does; BINS, the most that a bin set has; INTERLEAVES, whether the threads of a
// block take the items of their stretches in turn, which only an operator that commutes allows.
#include "thread/bin_items.cl"

#define MARK_WORDS ((BINS + 31) / 32)

// The threads' bins are interleaved, so that the threads of a warp use different banks.
typedef struct {
    acc_t totals[BINS][THREADS];
    uint marks[MARK_WORDS][THREADS]; // a bit for each bin that has an item
} thread_sets;

struct bin_set_t {
    bin_t bins;
    IN_SHARED thread_sets* shared;
};

DEVICE void add_to_bin(const operands* io, const bin_set_t* set, bin_t bin, acc_t value) {
    if (bin >= set->bins) return;
    IN_SHARED acc_t* total = &set->shared->totals[bin][thread_index()];
    IN_SHARED uint* marks = &set->shared->marks[bin / 32][thread_index()];
    if (*marks >> bin % 32 & 1)
        value = combine(io, *total, value);
    else
        *marks |= 1u << bin % 32;
    *total = value;
}

KERNEL void bin_threads(index_t n, index_t stretch, index_t bins, index_t pitch, GLOBAL acc_t* totals,
                        GLOBAL uchar* marks, OPERANDS) {
    await_earlier_kernels();
    SHARED thread_sets shared;
    const operands io = BIND_OPERANDS;
    const bin_set_t set = {(bin_t)bins, &shared};

    UNROLLED_FOR (uint word = 0; word < MARK_WORDS; ++word)
        shared.marks[word][thread_index()] = 0;
    if (INTERLEAVES)
        add_stretch(&io, &set, block_index(), stretch * THREADS, n, thread_index(), THREADS);
    else
        add_stretch(&io, &set, (index_t)block_index() * THREADS + thread_index(), stretch, n, 0, 1);
    block_barrier();

    // Timing may have numbered the bins, so all of them go through one copy of the operator.
    ROLLED_FOR (uint bin = thread_index(); bin < bins; bin += THREADS) {
        acc_t total;
        bool marked = false;
        for (uint thread = 0; thread < THREADS; ++thread) {
            if (!(shared.marks[bin / 32][thread] >> bin % 32 & 1)) continue;
            const acc_t next = shared.totals[bin][thread];
            total = marked ? combine(&io, total, next) : next;
            marked = true;
        }
        if (marked) totals[block_index() * pitch + bin] = total;
        marks[block_index() * pitch + bin] = marked;
    }
}
