// An instance for each fold along axes: how a team of threads, its lanes, folds the items of one result.
// Needs: OWN(acc_t), OWN(combine); FOLDS_LAST if the last axis is among those folded.
#include "warp/lanes.cl"

// Folds a thread's first `live` packs, as a tree, into the first. If FOLDS_LAST, that leaves one item.
DEVICE void OWN(fold_packs)(const operands* io, OWN(acc_t) (*items)[PACK], uint live) {
    UNROLLED_FOR (uint width = 1; width < (FOLDS_LAST ? PACK : 1); width *= 2)
        FOR_EACH_ROW (row)
            UNROLLED_FOR (uint k = 0; k < PACK; k += 2 * width)
                items[row][k] = OWN(combine)(io, items[row][k], items[row][k + width]);
    UNROLLED_FOR (uint width = 1; width < ROWS; width *= 2)
        UNROLLED_FOR (uint row = 0; row + width < ROWS; row += 2 * width)
            UNROLLED_FOR (uint k = 0; k < (FOLDS_LAST ? 1 : PACK); ++k)
                if (row + width < live)
                    items[row][k] = OWN(combine)(io, items[row][k], items[row + width][k]);
}

// Folds the values of a team's first `live` lanes, in order, and gives all of them the total. If FOLDS_LAST a
// team is a power of two of adjacent threads. The whole block calls it, and may then reuse the storage.
DEVICE OWN(acc_t)
    OWN(fold_lanes)(const operands* io, OWN(acc_t) value, team_t team, IN_SHARED OWN(acc_t) * shared) {
#if HAS_SHUFFLES && FOLDS_LAST
    if (team.lanes <= 32) return OWN(fold_in_warp)(io, value, team.lanes, team.live);
    value = OWN(fold_in_warp)(io, value, 32, min(32, team.live - (team.lane & ~31)));
    if (team.lane % 32 == 0) shared[thread_index() / 32] = value;
    block_barrier();
    const uint warps = team.lanes / 32;
    value = shared[(thread_index() - team.lane) / 32 + (team.lane & (warps - 1))];
    block_barrier();
    return OWN(fold_in_warp)(io, value, warps, (team.live + 31) / 32);
#else
    ROLLED_FOR (int width = 1; width < team.lanes; width *= 2) {
        shared[thread_index()] = value;
        block_barrier();
        const int first = team.lane & ~(2 * width - 1);
        IN_SHARED const OWN(acc_t)* own = shared + thread_index() - (team.lane - first) * team.pitch;
        if (first < team.live) value = own[0];
        if (first + width < team.live) value = OWN(combine)(io, value, own[width * team.pitch]);
        block_barrier();
    }
    return value;
#endif
}
