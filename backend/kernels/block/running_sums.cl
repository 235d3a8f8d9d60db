// Running sums over the threads of a block, which may be a chunk's one thread. The whole block calls it, and
// must pass a barrier before it calls it again with the same storage.
// Needs: acc_t, an unsigned integer.
#include "parts/count_operator.cl"
#include "warp/scan.cl"

typedef struct {
    acc_t warps[(THREADS + WARP - 1) / WARP];
    warp_scan_storage scan;
} sums_storage;

typedef struct {
    acc_t before; // of the earlier threads
    acc_t total;
} sums_t;

DEVICE sums_t running_sums(const operands* io, acc_t own, IN_SHARED sums_storage* shared) {
#if THREADS == 1
    const sums_t sums = {0, own};
#else
    acc_t through = own;
    warp_scan(io, &through, WARP, &shared->scan);
    if (thread_index() % WARP == WARP - 1) shared->warps[thread_index() / WARP] = through;
    block_barrier();

    sums_t sums = {through - own, 0};
    UNROLLED_FOR (uint warp = 0; warp < THREADS / WARP; ++warp) {
        if (warp < thread_index() / WARP) sums.before += shared->warps[warp];
        sums.total += shared->warps[warp];
    }
#endif
    return sums;
}
