// Takes `count` keys, each with the number that it is ordered by. Their places are scattered as if at random,
// so two keys are as likely to be taken together wherever they lie.
// Needs: key_t, load_key().
#include "thread/radix_key.cl"

DEVICE ulong scattered(ulong number) {
    const ulong spread = (number + 1) * 0x9e3779b97f4a7c15ul;
    return (spread ^ spread >> 29) * 0xbf58476d1ce4e5b9ul;
}

KERNEL void sample_keys(index_t n, uint count, GLOBAL ulong* pairs, OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    for (uint s = block_index() * THREADS + thread_index(); s < count; s += block_count() * THREADS) {
        const key_t key = load_key(&io, (scattered(s) >> 16) % n);
        pairs[2 * s] = ordered_bits(key);
        pairs[2 * s + 1] = key;
    }
}
