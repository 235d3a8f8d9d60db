// Finds the lanes of each warp that hold the same digit, through shared memory. The whole block calls these.
#include "warp/scan.cl"

typedef struct {
    uchar digits[THREADS];
} warp_match_storage;

// Bit i is set if lane i has this lane's digit. A warp_barrier must pass before the storage is used again.
DEVICE uint warp_match(uint digit, IN_SHARED warp_match_storage* shared) {
    shared->digits[thread_index()] = digit;
    block_barrier();
    IN_SHARED const uchar* digits = shared->digits + thread_index() / WARP * WARP;
    uint peers = 0;
    for (uint lane = 0; lane < WARP; ++lane)
        peers |= (uint)(digits[lane] == digit) << lane;
    return peers;
}
