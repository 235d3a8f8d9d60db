// A scan across each warp that starts afresh in some lanes, through shared memory. The whole block calls it,
// once.
#include "warp/scan.cl"

typedef struct {
    acc_t lanes[THREADS];
    uint starts[THREADS];
} warp_run_storage;

// `value` becomes the fold through this lane, from the nearest one that `starts`. Returns that of the lane
// below. Bit i of `starting_lanes` says whether lane i starts.
DEVICE carry_t warp_run_scan(const operands* io, acc_t* value, bool starts, uint* starting_lanes,
                             IN_SHARED warp_run_storage* shared) {
    const uint lane = thread_index() % WARP;
    IN_SHARED acc_t* own = shared->lanes + thread_index();
    IN_SHARED uint* flags = shared->starts + (thread_index() - lane);
    *own = *value;
    flags[lane] = starts;
    block_barrier();
    if (lane == 0) {
        for (uint i = 1; i < WARP; ++i) {
            if (!flags[i]) own[i] = combine(io, own[i - 1], own[i]);
            flags[0] |= flags[i] << i;
        }
    }
    block_barrier();

    *value = *own;
    *starting_lanes = flags[0];
    return lane > 0 ? carry_of(own[-1]) : no_carry();
}
