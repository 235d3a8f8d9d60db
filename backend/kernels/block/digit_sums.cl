// Running sums over the values of a digit. Thread d stands for the value d, so a block has at least RADIX
// threads.
// Needs: acc_t, an unsigned integer, and combine(), its sum.
#include "thread/radix_key.cl"
#include "warp/scan.cl"

typedef struct {
    acc_t warps[RADIX / WARP];
    warp_scan_storage scan;
} digit_sums_storage;

DEVICE bool has_digit(void) {
    return THREADS == RADIX || thread_index() < RADIX;
}

// The sum of the counts of the lower values. The whole block calls it, and must pass a barrier before it
// calls it again with the same storage.
DEVICE uint sum_below(const operands* io, uint count, IN_SHARED digit_sums_storage* shared) {
    const uint own_warp = thread_index() / WARP;
    acc_t through = count;
    warp_scan(io, &through, WARP, &shared->scan);
    if (has_digit() && thread_index() % WARP == WARP - 1) shared->warps[own_warp] = through;
    block_barrier();
    UNROLLED_FOR (uint warp = 0; warp + 1 < RADIX / WARP; ++warp)
        if (warp < own_warp) through += shared->warps[warp];
    return (uint)through - count;
}
