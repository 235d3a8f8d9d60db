// Folds segments of one length, which is a whole number of packs. A team of adjacent threads takes each, and
// a lane loads ROWS packs at a time.
// Needs: thread/team.cl; block/fold_lanes.cl as instance 0; load_item0(), load_segment_init(), store_total().

// Rows that do not exist load the first again, so that no load waits for a branch.
DEVICE acc_t0 fold_rows(const operands* io, index_t first_pack, share_t own) {
    const uint live = live_rows(own);
    acc_t0 items[ROWS][PACK];
    FOR_EACH_ROW (row) {
        const coord_t pack = own.first + (row < live ? (coord_t)row * own.stride : 0);
        load_item0_pack(io, (first_pack + pack) * PACK, items[row]);
    }
    fold_packs0(io, items, live);
    return items[0][0];
}

KERNEL void reduce_equal_segments(index_t segments, coord_t packs, uint lane_bits, OPERANDS) {
    await_earlier_kernels();
    SHARED acc_t0 shared[THREADS];
    const operands io = BIND_OPERANDS;
    const index_t segment = ((index_t)block_index() * THREADS + thread_index()) >> lane_bits;
    const index_t first_pack = min(segment, segments - 1) * packs;
    const int lanes = 1 << lane_bits;
    team_t team = {(int)thread_index() & (lanes - 1), lanes, 0, 1};

    const acc_t0 init = load_segment_init(&io, 0);
    acc_t0 total = init;
    bool has_total = false;
    ROLLED_FOR (share_t own = share_out(&team, 0, packs, ROWS, IN_ORDER); own.first < own.end;
                own.first += ROWS * own.stride) {
        const acc_t0 next = fold_rows(&io, first_pack, own);
        total = has_total ? combine0(&io, total, next) : next;
        has_total = true;
    }
    total = fold_lanes0(&io, total, team, shared);
    if (team.lane == 0 && segment < segments) store_total(&io, segment, combine0(&io, init, total));
}
