// Merges all the sorted runs of a sort at once. Each item counts those that go before it, by a search in
// every run, and is stored there. That is more work than merging pairs, but takes one launch and not a round
// for each doubling. A thread searches PACK runs in step, so that its loads overlap. The order must be a true
// one, or two items might take one place.
// Needs: the records' hooks; comes_before(); RUN_ITEMS, the size of every run but the last.

// Of equivalent keys, the one with the lower index goes first.
DEVICE bool goes_before(const operands* io, key_t other, uint other_index, key_t own, uint own_index) {
    const bool wins_tie = other_index < own_index;
    return (comes_before(io, wins_tie ? own : other, wins_tie ? other : own) != 0) != wins_tie;
}

// Counts in the PACK runs from index `first` on, as far as they exist.
DEVICE uint count_before(const operands* io, uint first, uint n, key_t own, uint own_index) {
    uint found[PACK];
    FOR_EACH_IN_PACK (k)
        found[k] = first + k * RUN_ITEMS;
    ROLLED_FOR (uint range = RUN_ITEMS; range > 0; range /= 2) {
        const uint step = range - range / 2;
        key_t others[PACK];
        FOR_EACH_IN_PACK (k)
            others[k] = load_key(io, min(found[k] + step, n) - 1);
        FOR_EACH_IN_PACK (k) {
            const uint probe = found[k] + step - 1;
            if ((probe < n) & goes_before(io, others[k], probe, own, own_index)) found[k] += step;
        }
    }
    uint count = 0;
    FOR_EACH_IN_PACK (k)
        count += found[k] - (first + k * RUN_ITEMS);
    return count;
}

KERNEL void merge_by_counting(uint n, OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    const uint index = block_index() * THREADS + thread_index();
    if (index >= n) return;

    const key_t key = load_key(&io, index);
#if HAS_VALUES
    const value_t value = load_value(&io, index);
#endif
    uint ordinal = 0;
    ROLLED_FOR (uint first = 0; first < n; first += PACK * RUN_ITEMS)
        ordinal += count_before(&io, first, n, key, index);
    store_key(&io, ordinal, key);
#if HAS_VALUES
    store_value(&io, ordinal, value);
#endif
}
