// A scan across each warp that starts afresh in some lanes, by shuffles. Whole warps call it; the storage is
// unused.
#include "warp/scan.cl"

typedef char warp_run_storage;

// `value` becomes the fold through this lane, from the nearest one that `starts`. Returns that of the lane
// below. Bit i of `starting_lanes` says whether lane i starts.
DEVICE carry_t warp_run_scan(const operands* io, acc_t* value, bool starts, uint* starting_lanes,
                             IN_SHARED warp_run_storage* unused) {
    const uint lane = thread_index() % WARP;
    *starting_lanes = warp_vote(starts);
    const uint reach = clz((*starting_lanes | 1) << (WARP - 1 - lane));
    UNROLLED_FOR (uint distance = 1; distance < WARP; distance *= 2) {
        const acc_t below = from_lane_below(*value, distance);
        if (distance <= reach) *value = combine(io, below, *value);
    }
    carry_t before = carry_of(from_lane_below(*value, 1));
    before.exists = lane > 0;
    return before;
}
