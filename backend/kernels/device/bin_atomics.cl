// Bins of integers on a GPU, for the operators whose result cannot depend on order: the sum, and the
// maximum of unsigned words. The bin set starts as zeros. Each block gathers a stretch of items in counters
// of shared memory, and adds those to the bin set at the end.
//
// If DIRECT, a block's counters stand for a window of the bins, and one block per window reads each stretch.
// Few bins get several counters each, so that the threads of a warp do not collide. Otherwise the counters
// are a cache: the first bin to reach one keeps it, and the others go straight to the bin set. Frequent bins
// come early, so only rare ones do that.
//
// Needs: what bin_items.cl does; IS_SUM; COUNTERS; MARKS, whether to mark the bins that get an item;
//        FEW_BINS, whether each lane of a warp has a counter for every bin, and one for items that have none;
//        IS_ALONE, whether each window has only one block, which then needs no zeros to add to.
#include "thread/bin_items.cl"

#define WORDS (sizeof(acc_t) / sizeof(uint))
#define HAS_OWNERS (MARKS || !DIRECT)

// Returns the earlier low word. A sum of two words takes two additions, whose carries come right in the end.
#define DEFINE_UPDATE(space, SPACE)                                              \
    DEVICE uint update_##space(SPACE uint* words, acc_t value) {                 \
        if (!IS_SUM) return atomic_max_##space(words, (uint)value);              \
        const uint earlier = atomic_add_##space(words, (uint)value);             \
        const uint high = (uint)((ulong)value >> 32) + ((uint)value > ~earlier); \
        if (WORDS == 2 && high != 0) atomic_add_##space(words + 1, high);        \
        return earlier;                                                          \
    }
DEFINE_UPDATE(global, GLOBAL)
DEFINE_UPDATE(shared, IN_SHARED)

typedef struct {
    acc_t totals[COUNTERS];
    uint owners[HAS_OWNERS ? COUNTERS : 1]; // 0 while a counter has no item; in a cache, its bin plus 1
} block_counters;

struct bin_set_t {
    bin_t first;     // of the window
    bin_t bins;      // in the window
    uint copy_shift; // a bin has 2^copy_shift counters
    IN_SHARED block_counters* shared;
    GLOBAL acc_t* totals;
    GLOBAL uchar* marks;
};

DEVICE void add_to_totals(const bin_set_t* set, bin_t bin, acc_t value) {
    const uint earlier = update_global((GLOBAL uint*)(set->totals + bin), value);
    if (MARKS && earlier == 0) set->marks[bin] = 1;
}

DEVICE uint counter_of(const bin_set_t* set, uint place, uint copy) {
    const uint shift = FEW_BINS ? 5 : set->copy_shift;
    return place << shift | (copy & ((1u << shift) - 1));
}

DEVICE void add_to_bin(const operands* io, const bin_set_t* set, bin_t bin, acc_t value) {
#if DIRECT
    const bin_t place = FEW_BINS ? min(bin, set->bins) : bin - set->first;
    if (!FEW_BINS && place >= set->bins) return;
    const uint counter = counter_of(set, place, thread_index());
    if (MARKS) set->shared->owners[counter] = 1;
    update_shared((IN_SHARED uint*)&set->shared->totals[counter], value);
#else
    if (bin >= set->bins) return;
    const uint counter = (ulong)((uint)bin * 0x9e3779b9u) * COUNTERS >> 32;
    const uint owner = bin < ~0u ? atomic_claim_shared(&set->shared->owners[counter], bin + 1) : ~0u;
    if (owner == 0 || (owner == bin + 1 && bin < ~0u))
        update_shared((IN_SHARED uint*)&set->shared->totals[counter], value);
    else
        add_to_totals(set, bin, value);
#endif
}

// Adds the counters at `place` to the bin set. Each thread starts from another copy, and so from another
// bank.
DEVICE void flush_counters(const operands* io, const bin_set_t* set, uint place) {
    acc_t total = 0;
    uint owner = 0;
    for (uint copy = 0; copy < 1u << set->copy_shift; ++copy) {
        const uint counter = counter_of(set, place, place + copy);
        total = combine(io, total, set->shared->totals[counter]);
        if (HAS_OWNERS) owner |= set->shared->owners[counter];
    }
    if (IS_ALONE) {
        set->totals[set->first + place] = total;
        if (MARKS) set->marks[set->first + place] = owner != 0;
    } else if (owner != 0 || total != 0) {
        add_to_totals(set, DIRECT ? set->first + place : owner - 1, total);
    }
}

KERNEL void bin_atomics(index_t n, index_t stretch, index_t bins, uint windows, uint copy_shift,
                        GLOBAL acc_t* totals, GLOBAL uchar* marks, OPERANDS) {
    await_earlier_kernels();
    SHARED block_counters shared;
    const operands io = BIND_OPERANDS;
    const uint first = block_index() % windows * COUNTERS;
    const uint places = min(bins - first, (index_t)COUNTERS);
    const bin_set_t set = {first, DIRECT ? places : (bin_t)bins, copy_shift, &shared, totals, marks};

    for (uint counter = thread_index(); counter < (places + FEW_BINS) << copy_shift; counter += THREADS) {
        shared.totals[counter] = 0;
        if (HAS_OWNERS) shared.owners[counter] = 0;
    }
    block_barrier();
    add_stretch(&io, &set, block_index() / windows, stretch, n, thread_index(), THREADS);
    block_barrier();
    for (uint place = thread_index(); place < places; place += THREADS)
        flush_counters(&io, &set, place);
}
