// Finds the lanes of each warp that hold the same digit. Whole warps call these; the storage is unused.
#include "warp/scan.cl"

typedef char warp_match_storage;

// Sets the register `agreeing` to the lanes whose digit has this lane's value in the bit.
#define VOTE_ON(bit)                                              \
    "and.b32 agreeing, %1, " #bit "; setp.ne.u32 p, agreeing, 0;" \
    "vote.sync.ballot.b32 agreeing, p, -1; @!p not.b32 agreeing, agreeing;"
#define KEEP_AGREEING(bit) VOTE_ON(bit) "and.b32 peers, peers, agreeing;"

// Bit i is set if lane i has this lane's digit. A vote per bit is faster than the match instruction, and one
// statement for all eight compiles sooner than a loop.
DEVICE uint warp_match(uint digit, IN_SHARED warp_match_storage* unused) {
    uint peers;
    // clang-format off
    asm volatile("{ .reg .pred p; .reg .b32 agreeing, peers;" VOTE_ON(1) "mov.b32 peers, agreeing;"
                 KEEP_AGREEING(2) KEEP_AGREEING(4) KEEP_AGREEING(8) KEEP_AGREEING(16) KEEP_AGREEING(32)
                 KEEP_AGREEING(64) KEEP_AGREEING(128) "mov.b32 %0, peers; }"
                 : "=r"(peers)
                 : "r"(digit));
    // clang-format on
    return peers;
}
