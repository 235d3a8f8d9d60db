// An instance for each fold: exchanges accumulators between the lanes of a warp. Whole warps call it.
#define HAS_SHUFFLES 1

DEVICE OWN(acc_t) OWN(from_lane)(OWN(acc_t) value, uint lane) {
    union {
        OWN(acc_t) fold;
        uint words[(sizeof(OWN(acc_t)) + 3) / 4];
    } moved;
    moved.fold = value;
    UNROLLED_FOR (uint w = 0; w < sizeof(moved.words) / 4; ++w)
        asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(moved.words[w]) : "r"(lane));
    return moved.fold;
}

// Each stretch of `lanes` lanes folds the values of its first `live`, in order, and all of it gets the total.
DEVICE OWN(acc_t) OWN(fold_in_warp)(const operands* io, OWN(acc_t) value, uint lanes, int live) {
    const int lane = thread_index() & (lanes - 1);
    UNROLLED_FOR (int distance = 1; distance < 32; distance *= 2) {
        if (distance >= lanes) break;
        const OWN(acc_t) above = OWN(from_lane)(value, thread_index() + distance);
        if (lane + distance < live) value = OWN(combine)(io, value, above);
    }
    return lanes == 1 ? value : OWN(from_lane)(value, thread_index() - lane);
}
