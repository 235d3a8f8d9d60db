// Folds along axes, and stores an expression of each total. A team takes SPOTS spots, and each of its lanes
// folds ROWS steps at a time. Teams lie along the fastest axis, or their lanes do, so that loads are
// coalesced. Needs: block/fold_lanes.cl as instance 0, load_item0(), value_t, load_value(), store_target().
#include "thread/fold_grid.cl"

#define WIDTH (FOLDS_LAST ? 1 : PACK) // the results of a spot
#define FOR_EACH_SPOT(s) UNROLLED_FOR (uint s = 0; s < SPOTS; ++s)
#define FOR_EACH_RESULT(k) UNROLLED_FOR (uint k = 0; k < WIDTH; ++k)

typedef struct {
    coord_t spots[SPOTS];
    acc_t0 totals[SPOTS][WIDTH];
    bool has_totals;
} progress_t;

// Steps that do not exist load the first again, so that no load waits for a branch.
DEVICE void add_rows(operands* io, const space_t* space, share_t own, uint live, progress_t* done) {
    acc_t0 items[SPOTS][ROWS][PACK];
    FOR_EACH_SPOT(s) {
        go_to_spot(io, space, done->spots[s]);
        FOR_EACH_ROW (row) {
            go_to_step(io, space, own.first + (row < live ? (coord_t)row * own.stride : 0));
            load_item0_pack(io, io->place[LAST] * PACK, items[s][row]);
        }
    }
    FOR_EACH_SPOT(s) {
        fold_packs0(io, items[s], live);
        FOR_EACH_RESULT(k)
        done->totals[s][k] =
            done->has_totals ? combine0(io, done->totals[s][k], items[s][0][k]) : items[s][0][k];
    }
    done->has_totals = true;
}

DEVICE void add_steps(operands* io, const space_t* space, share_t own, progress_t* done) {
    ROLLED_FOR (; own.first + (ROWS - 1) * own.stride < own.end; own.first += ROWS * own.stride)
        add_rows(io, space, own, ROWS, done);
    if (ROWS > 1 && own.first < own.end) add_rows(io, space, own, live_rows(own), done);
}

DEVICE void add_earlier(const operands* io, GLOBAL const acc_t0* earlier, coord_t spots, share_t own,
                        progress_t* done) {
    ROLLED_FOR (coord_t step = own.first; step < own.end; ++step) {
        FOR_EACH_SPOT(s) {
            FOR_EACH_RESULT(k) {
                const acc_t0 item = earlier[((index_t)step * spots + done->spots[s]) * WIDTH + k];
                done->totals[s][k] = step > own.first ? combine0(io, done->totals[s][k], item) : item;
            }
        }
    }
}

DEVICE void store_spot(operands* io, const space_t* space, coord_t spot, const acc_t0* totals) {
    go_to_spot(io, space, spot);
    FOR_EACH_RESULT(k)
    io->staged[k] = totals[k];
#if FOLDS_LAST
    store_target(io, 0, load_value(io, 0));
#else
    value_t values[PACK];
    load_value_pack(io, io->place[LAST] * PACK, values);
    store_target_pack(io, io->place[LAST] * PACK, values);
#endif
}

KERNEL void fold_axes_tiles(space_t space, grid_t grid, GLOBAL const acc_t0* earlier, GLOBAL acc_t0* later,
                            OPERANDS) {
    await_earlier_kernels();
    SHARED acc_t0 shared[THREADS];
    operands io = BIND_OPERANDS;

    const coord_t teams = grid.group / SPOTS;
    coord_t slower = thread_index();
    const coord_t faster = take_digit(&slower, grid.neighbours);
    team_t team = {(int)(FOLDS_LAST ? faster : slower), (int)grid.lanes, 0, (int)(FOLDS_LAST ? 1 : teams)};
    coord_t stretch = block_index();
    const coord_t first_spot =
        take_digit(&stretch, grid.groups) * grid.group + (FOLDS_LAST ? slower : faster);
    const coord_t begin = stretch * grid.stretch;
    const coord_t end = lesser(grid.steps, begin + grid.stretch);

    progress_t done;
    done.has_totals = false;
    FOR_EACH_SPOT(s)
    done.spots[s] = lesser(first_spot + s * teams, grid.spots - 1);
    if (grid.has_earlier)
        add_earlier(&io, earlier, grid.spots, share_out(&team, begin, end, grid.each, true), &done);
    else
        add_steps(&io, &space, share_out(&team, begin, end, grid.each, IN_ORDER), &done);

    FOR_EACH_SPOT(s)
    FOR_EACH_RESULT(k)
    done.totals[s][k] = fold_lanes0(&io, done.totals[s][k], team, shared);

    FOR_EACH_SPOT(s) {
        const coord_t spot = first_spot + s * teams;
        if (team.lane > 0 || spot >= grid.spots) continue;
        if (!grid.has_later) store_spot(&io, &space, spot, done.totals[s]);
        FOR_EACH_RESULT(k)
        if (grid.has_later) later[((index_t)stretch * grid.spots + spot) * WIDTH + k] = done.totals[s][k];
    }
}
