// One block lists a sample, of one key from each stretch of the input, and selects a bound from it. It also
// clears the count of the candidates.
// Needs: what block/radix_select.cl does; store_listed(); store_bound_bits(), store_bound_index(),
//        store_found(). The list has room for whole batches, and a key's index is its place there.
#include "block/radix_select.cl"

// The places within the stretches vary, so that keys with a period cannot hide. No result depends on them.
DEVICE index_t sampled_index(uint sample, uint stretch) {
    uint jitter = (sample + 1) * 0x9e3779b9u;
    jitter = (jitter ^ jitter >> 16) * 0x85ebca6bu;
    jitter = (jitter ^ jitter >> 13) * 0xc2b2ae35u;
    return (index_t)sample * stretch + ((index_t)jitter * stretch >> 32);
}

KERNEL void find_bound(uint samples, uint stretch, uint wanted, uint room, OPERANDS) {
    await_earlier_kernels();
    SHARED select_storage shared;
    const operands io = BIND_OPERANDS;

    ROLLED_FOR (uint own = thread_index(); own < samples; own += BATCH_ITEMS) {
        number_t numbers[BATCH];
        FOR_EACH_IN_BATCH (b)
            numbers[b] = load_number(&io, sampled_index(min(own + b * THREADS, samples - 1), stretch));
        FOR_EACH_IN_BATCH (b)
            store_listed(&io, own + b * THREADS, numbers[b]);
    }
    block_barrier();

    const source_t sample = {true, samples, {ALL_BITS, samples - 1}};
    const entry_t bound = select_bound(&io, sample, wanted, room, &shared);
    if (thread_index() == 0) {
        store_bound_bits(&io, 0, bound.bits);
        store_bound_index(&io, 0, (bound.index + 1) * stretch - 1);
        store_found(&io, 0, 0);
    }
}
