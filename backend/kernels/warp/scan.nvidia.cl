// A scan across each warp, by shuffles. Whole warps call it; the storage is unused.
#include "thread/carry.cl"

#define WARP 32
#define CAN_RETURN_BEFORE_BARRIER 1 // if the whole block does

typedef char warp_scan_storage;

typedef union {
    acc_t fold;
    uint words[(sizeof(acc_t) + 3) / 4];
} shuffled_t;

// The value of the lane `distance` below; a lane that has none gets its own.
DEVICE acc_t from_lane_below(acc_t value, uint distance) {
    shuffled_t moved;
    moved.fold = value;
    UNROLLED_FOR (uint w = 0; w < sizeof(moved.words) / 4; ++w)
        asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(moved.words[w]) : "r"(distance));
    return moved.fold;
}

DEVICE acc_t from_lane(acc_t value, uint lane) {
    shuffled_t moved;
    moved.fold = value;
    UNROLLED_FOR (uint w = 0; w < sizeof(moved.words) / 4; ++w)
        asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(moved.words[w]) : "r"(lane));
    return moved.fold;
}

// Bit i is lane i's condition.
DEVICE uint warp_vote(uint condition) {
    uint lanes;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                 : "=r"(lanes)
                 : "r"(condition));
    return lanes;
}

// Of each warp, the first `live` lanes have a value. Returns the fold of those before this lane; in a live
// lane, `value` becomes the fold through it.
DEVICE carry_t warp_scan(const operands* io, acc_t* value, uint live, IN_SHARED warp_scan_storage* unused) {
    const uint lane = thread_index() % WARP;
    UNROLLED_FOR (uint distance = 1; distance < WARP; distance *= 2) {
        const acc_t below = from_lane_below(*value, distance);
        if (lane >= distance && lane < live) *value = combine(io, below, *value);
    }
    carry_t before = carry_of(from_lane_below(*value, 1));
    before.exists = lane > 0 && lane < live;
    return before;
}

DEVICE void warp_barrier(void) {
    asm volatile("bar.warp.sync -1;" ::: "memory");
}
