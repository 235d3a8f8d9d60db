// Finds the lanes of each warp that hold the same digit. Whole warps call these; the storage is unused.
#include "warp/scan.cl"

typedef char warp_match_storage;

// Bit i is set if lane i has this lane's digit. A vote per bit is faster than the match instruction.
DEVICE uint warp_match(uint digit, IN_SHARED warp_match_storage* unused) {
    uint peers = ~0u;
    UNROLLED_FOR (uint bit = 0; bit < 8; ++bit) {
        uint agreeing;
        asm volatile(
            "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
            : "=r"(agreeing)
            : "r"(digit & 1u << bit));
        peers &= agreeing;
    }
    return peers;
}
