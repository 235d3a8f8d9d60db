// One block selects a few more entries than are wanted, sorts them in shared memory, and writes the results.
// The room is at most a tile.
// Needs: what block/radix_select.cl and thread/candidates.cl do; store_number(); if HAS_INDICES,
//        load_position() and store_position().
#include "block/radix_select.cl"
#include "thread/candidates.cl"

DEVICE bool comes_before(const operands* io, entry_t left, entry_t right) {
    return !is_inside(right, left);
}

// The keys of the merges are entries.
#define HAS_VALUES 0
#define key_t entry_t
#include "block/merge_in_tile.cl"
#undef key_t

// Puts the entries within the bound in `entries`, in no order. `count` starts at 0.
DEVICE void gather_entries(const operands* io, source_t source, entry_t bound, IN_SHARED entry_t* entries,
                           IN_SHARED uint* count) {
    ROLLED_FOR (index_t first = 0; first < source.count; first += BATCH_ITEMS) {
        batch_t batch;
        load_batch(io, source, first, &batch);
        FOR_EACH_IN_BATCH (b)
            if (has_entry(&batch, b) & is_inside(entry_in(&batch, b), bound))
                entries[min(atomic_add_shared(count, 1), (uint)TILE_ITEMS)] = entry_in(&batch, b);
    }
    block_barrier();
}

// No two are equal, so an entry goes after as many as come before it.
DEVICE void sort_own_entries(const operands* io, uint live, IN_SHARED entry_t* entries) {
    entry_t own[ROWS];
    FOR_EACH_ROW (row)
        own[row] = entries[row];
    FOR_EACH_ROW (row) {
        uint ordinal = 0;
        FOR_EACH_ROW (other)
            ordinal += other < live && comes_before(io, own[other], own[row]);
        if (row < live) entries[ordinal] = own[row];
    }
}

DEVICE void sort_entries(const operands* io, uint count, IN_SHARED merge_storage* shared) {
    sort_own_entries(io, live_among(first_own(), ROWS, count), shared->keys + first_own());
    block_barrier();
    ROLLED_FOR (uint threads_per_run = 1; threads_per_run * ROWS < count; threads_per_run *= 2) {
        const uint begin = (thread_index() & ~(2 * threads_per_run - 1)) * ROWS;
        const uint width = threads_per_run * ROWS;
        const runs_t runs = {min(begin, count), min(begin + width, count), min(begin + 2 * width, count)};
        own_items own;
        if (first_own() < count) merge_own(io, runs, &own, shared);
        block_barrier();
        if (first_own() < count) put_back(&own, shared);
        block_barrier();
    }
}

// Undoes ordered_bits(). That cannot tell one zero or NaN from another, so those are read again.
DEVICE number_t number_of(const operands* io, entry_t entry) {
    if (!KEY_IS_REAL) return as_number(ordered_bits((key_t)entry.bits));
    const key_t rising = (key_t)(DESCENDING ? ~entry.bits : entry.bits);
    if (rising == INFINITY_BITS || rising == ALL_BITS) return load_number(io, entry.index);
    return as_number(rising > INFINITY_BITS ? rising - INFINITY_BITS : SIGN_BIT | (INFINITY_BITS - rising));
}

KERNEL void sort_front(index_t n, uint wanted, uint room, index_t capacity, OPERANDS) {
    await_earlier_kernels();
    SHARED select_storage selecting;
    SHARED merge_storage sorting;
    SHARED uint gathered;
    const operands io = BIND_OPERANDS;
    if (thread_index() == 0) gathered = 0;

    const source_t source = candidates_or_input(&io, n, wanted, capacity);
    const entry_t bound = select_bound(&io, source, wanted, room, &selecting);
    gather_entries(&io, source, bound, sorting.keys, &gathered);
    const uint count = min(gathered, (uint)TILE_ITEMS);
    sort_entries(&io, count, &sorting);

    for (uint i = thread_index(); i < min(wanted, count); i += THREADS) {
        store_number(&io, i, number_of(&io, sorting.keys[i]));
#if HAS_INDICES
        store_position(&io, i, load_position(&io, sorting.keys[i].index));
#endif
    }
}
