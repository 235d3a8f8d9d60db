// Takes one key from each of `count` equal stretches, with the number that it is ordered by. One thread.
// Needs: key_t, load_key().
#include "thread/radix_key.cl"

KERNEL void sample_keys(index_t n, uint count, GLOBAL ulong* pairs, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const index_t stretch = n / count;
    for (uint s = 0; s < count; ++s) {
        // The place within a stretch varies, so that keys with a period show all their values.
        const key_t key = load_key(&io, s * stretch + (s * 0x9e3779b9u >> 8) % stretch);
        pairs[2 * s] = ordered_bits(key);
        pairs[2 * s + 1] = key;
    }
}
