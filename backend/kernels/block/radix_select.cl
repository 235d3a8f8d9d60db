// Finds a bound within which lie the first `wanted` entries of a source, and at most `room` in all. Each pass
// counts the entries by their next digit, and goes on with the bin of the last one wanted. The digits are
// those of the keys, from the highest down, and then those of the indices. It stops as soon as the entries
// through that bin fit the room, which takes one or two passes unless many keys are alike.
//
// The whole block calls select_bound, once. The room is under 2^31.
// Needs: acc_t, which can count the source; BIN_BITS, which gives each thread at least one bin.
#include "block/running_sums.cl"
#include "thread/entry_source.cl"

#define BINS (1 << BIN_BITS)
#define OWN_BINS (BINS / THREADS)
#define FULL_BIN 0x80000000u

// With the numbers of entries, in the whole source, that come before it and no later than it.
typedef struct {
    uint digit;
    acc_t before;
    acc_t through;
} bin_t;

typedef struct {
    uint counts[BINS];
    bin_t chosen;
    sums_storage sums;
} select_storage;

enum { OF_KEYS, OF_INDICES };

// The bins of a pass. Each stands for 2^shift values, from `low` on.
typedef struct {
    uint digits;
    wide_t tied_bits; // which an entry must have, for its index to count
    wide_t low;
    uint shift;
} pass_t;

// BINS or more for an entry that is in none.
DEVICE wide_t bin_of(entry_t entry, pass_t pass) {
    if (pass.digits == OF_KEYS) return (entry.bits - pass.low) >> pass.shift;
    return entry.bits == pass.tied_bits ? (entry.index - pass.low) >> pass.shift : BINS;
}

// A full bin is beyond any room, so it need count no further.
DEVICE void add_to_bin(IN_SHARED uint* count) {
    const uint earlier = THREADS == 1 ? (*count)++ : atomic_add_shared(count, 1);
    if (sizeof(acc_t) > 4 && earlier >= FULL_BIN) atomic_add_shared(count, ~0u);
}

DEVICE void count_entries(const operands* io, source_t source, pass_t pass, IN_SHARED uint* counts) {
    ROLLED_FOR (index_t first = 0; first < source.count; first += BATCH_ITEMS) {
        batch_t batch;
        load_batch(io, source, first, &batch);
        FOR_EACH_IN_BATCH (b) {
            const wide_t digit = bin_of(entry_in(&batch, b), pass);
            if (has_entry(&batch, b) & (digit < BINS)) add_to_bin(counts + digit);
        }
    }
    block_barrier();
}

// `earlier` entries come before all the bins. It clears them for the next pass.
DEVICE bin_t choose_bin(const operands* io, acc_t earlier, uint wanted, IN_SHARED select_storage* shared) {
    const uint first = thread_index() * OWN_BINS;
    acc_t own = 0;
    for (uint digit = first; digit < first + OWN_BINS; ++digit)
        own += shared->counts[digit];

    bin_t bin = {first, 0, earlier + running_sums(io, own, &shared->sums).before};
    for (; bin.digit < first + OWN_BINS; ++bin.digit) {
        bin.before = bin.through;
        bin.through += shared->counts[bin.digit];
        shared->counts[bin.digit] = 0;
        if (bin.before < wanted && wanted <= bin.through) shared->chosen = bin;
    }
    block_barrier();
    return shared->chosen;
}

// Narrows `bin` down by one kind of digits, and returns the highest value that it then has.
DEVICE wide_t narrow_bin(const operands* io, source_t source, uint digits, entry_t bound, uint wanted,
                         uint room, bin_t* bin, IN_SHARED select_storage* shared) {
    wide_t high = digits == OF_KEYS ? bound.bits : bound.index;
    pass_t pass = {digits, bound.bits, 0, (uint)(8 * sizeof(wide_t) - clz(high))};
    while (pass.shift > 0 && bin->through > room) {
        pass.shift -= min(pass.shift, (uint)BIN_BITS);
        count_entries(io, source, pass, shared->counts);
        *bin = choose_bin(io, bin->before, wanted, shared);
        pass.low += (wide_t)bin->digit << pass.shift;
        high = min(high, pass.low + (((wide_t)1 << pass.shift) - 1));
    }
    return high;
}

DEVICE entry_t select_bound(const operands* io, source_t source, uint wanted, uint room,
                            IN_SHARED select_storage* shared) {
    for (uint digit = thread_index(); digit < BINS; digit += THREADS)
        shared->counts[digit] = 0;
    block_barrier();

    bin_t bin = {0, 0, (acc_t)source.count};
    entry_t bound = source.highest;
    bound.bits = narrow_bin(io, source, OF_KEYS, bound, wanted, room, &bin, shared);
    bound.index = narrow_bin(io, source, OF_INDICES, bound, wanted, room, &bin, shared);
    return bound;
}
