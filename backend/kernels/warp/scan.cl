// A scan across each warp, through shared memory. The whole block calls it, and must pass a barrier before it
// calls it again with the same storage.
#include "thread/carry.cl"

#define WARP 32
#define CAN_RETURN_BEFORE_BARRIER 0 // PoCL miscompiles that, even when the whole block does it

typedef struct {
    acc_t lanes[THREADS];
} warp_scan_storage;

// Of each warp, the first `live` lanes have a value. Returns the fold of those before this lane; in a live
// lane, `value` becomes the fold through it.
DEVICE carry_t warp_scan(const operands* io, acc_t* value, uint live, IN_SHARED warp_scan_storage* shared) {
    const uint lane = thread_index() % WARP;
    IN_SHARED acc_t* own = shared->lanes + thread_index();
    if (lane < live) *own = *value;
    block_barrier();
    if (lane == 0)
        for (uint i = 1; i < live; ++i)
            own[i] = combine(io, own[i - 1], own[i]);
    block_barrier();

    if (lane < live) *value = *own;
    return lane > 0 && lane < live ? carry_of(own[-1]) : no_carry();
}

DEVICE void warp_barrier(void) {
    block_barrier();
}
