// Makes the list `room` items long, for a stable sort that the host has queued without knowing the count.
// Candidates that fit are padded, by all the blocks. Otherwise the first block selects from them, or from the
// input, and lists what it selects in the order that it had.
// Needs: what block/radix_select.cl and thread/candidates.cl do; payload_t, a key and any index, with
//        load_payload(), load_listed_payload() and store_listed_payload(); store_listed(). A listed key's
//        index is its place in the list.
#include "block/radix_select.cl"
#include "thread/candidates.cl"

// Returns how many it lists. No item moves to a later place, so the source may be the list.
DEVICE uint list_within(const operands* io, source_t source, entry_t bound, uint room,
                        IN_SHARED sums_storage* shared) {
    acc_t count = 0;
    ROLLED_FOR (index_t first = 0; first < source.count; first += THREADS) {
        const index_t i = min(first + thread_index(), source.count - 1);
        const number_t number = source.is_list ? load_listed(io, i) : load_number(io, i);
        const payload_t payload = source.is_list ? load_listed_payload(io, i) : load_payload(io, i);
        const bool is_kept = i == first + thread_index() && is_inside(entry_of(number, i), bound);

        const sums_t kept = running_sums(io, is_kept, shared);
        if (is_kept && count + kept.before < room) store_listed_payload(io, count + kept.before, payload);
        count += kept.total;
        block_barrier();
    }
    return (uint)min(count, (acc_t)room);
}

DEVICE void pad(const operands* io, uint begin, uint end, uint blocks) {
    for (uint i = begin + block_index() * THREADS + thread_index(); i < end; i += blocks * THREADS)
        store_listed(io, i, as_number(last_key()));
}

KERNEL void fit_list(index_t n, uint wanted, uint room, index_t capacity, OPERANDS) {
    await_earlier_kernels();
    SHARED select_storage shared;
    const operands io = BIND_OPERANDS;

    source_t source = candidates_or_input(&io, n, wanted, capacity);
    const bool fits = source.is_list && source.count <= room;
    if (fits) pad(&io, (uint)source.count, room, block_count());

    const bool selects = !fits && block_index() == 0;
    if (!selects) source.count = 0;
    const entry_t bound = select_bound(&io, source, wanted, room, &shared);
    const uint count = list_within(&io, source, bound, room, &shared.sums);
    if (selects) pad(&io, count, room, 1);
}
