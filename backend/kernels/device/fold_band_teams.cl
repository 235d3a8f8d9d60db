// Folds the uneven rows of a sparse matrix in one launch. A row belongs to a team of adjacent threads, which
// lies within a block. Each member folds its own lane, and the team then adds up their sums in a fixed tree.
// Needs: what thread/band_row.cl does; add_sums(); SUMS_FIT, or else `spare` has a sum for each thread.
#include "thread/band_row.cl"

#define FAN_IN 8

KERNEL void fold_band_teams(BAND_PARAMETERS, GLOBAL const ushort* team_sizes, GLOBAL const number_t* owners,
                            GLOBAL sum_t* spare, OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    const bands_t matrix = BIND_BANDS(&io);
    const index_t first_lane = (index_t)block_index() * THREADS;
    const index_t lane = first_lane + thread_index();
#if SUMS_FIT
    SHARED sum_t posted[THREADS];
#else
    GLOBAL sum_t* posted = spare + first_lane;
#endif

    const uint largest_team = team_sizes[first_lane];
    const index_t seat = min(lane, rows - 1); // threads beyond the last lane only keep the others company
    const uint team = team_sizes[seat];
    const index_t row = owners[seat];
    const uint member = thread_index() & (team - 1);
    sum_t sum = fold_row(&io, &matrix, spans, seat);

    ROLLED_FOR (uint apart = 1; apart < largest_team; apart *= FAN_IN) {
        if ((member & (apart - 1)) == 0 && (member & (apart * FAN_IN - 1)) != 0) posted[thread_index()] = sum;
        block_barrier();
        if ((member & (apart * FAN_IN - 1)) != 0) continue;
        UNROLLED_FOR (uint k = 1; k < FAN_IN; ++k)
            if (k * apart < team) sum = add_sums(&io, 0, sum, posted[thread_index() + k * apart]);
    }
    if (member == 0 && lane < rows) finish_row(&io, row, sum);
}
