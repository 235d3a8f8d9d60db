// Folds each row FOLDS times, and then stores an expression of its items and totals. A team takes a row,
// which comes from memory once and then from the nearest cache. If STAGES, the items of the last fold stay in
// registers. Needs: an instance of block/fold_row.cl for each fold, value_t, load_value(), store_target().
#include "thread/folds_of_row.cl"

typedef struct {
    coord_t rows;
    coord_t packs; // of a row
    coord_t lane_bits;
} grid_t;

#define STORAGE_OF(n) acc_t##n of_fold##n[THREADS];
#define FOLD_ROW(n) \
    fold_row##n(&io, team, own, live, (acc_t##n(*)[PACK])kept, STAGES&& n + 1 == FOLDS, shared.of_fold##n);

typedef union {
    FOR_EACH_FOLD(STORAGE_OF)
} row_storage;

KERNEL void fold_rows_tiles(space_t space, grid_t grid, OPERANDS) {
    await_earlier_kernels();
    SHARED row_storage shared;
    operands io = BIND_OPERANDS;
    const int lanes = 1 << grid.lane_bits;
    team_t team = {(int)thread_index() & (lanes - 1), lanes, 0, 1};
    const coord_t number =
        (coord_t)block_index() * (THREADS >> grid.lane_bits) + (thread_index() >> grid.lane_bits);
    go_to(&io, &space, 0, LAST, lesser(number, grid.rows - 1));
    const share_t own = share_out(&team, 0, grid.packs, ROWS, IN_ORDER);
    const uint live = live_rows(own);

    staged_t kept[ROWS][PACK];
    FOR_EACH_FOLD(FOLD_ROW)

#if !HAS_SHUFFLES
    block_barrier(); // spare teams have read the last row too, which its own may now store over
#endif
    value_t values[ROWS][PACK];
    FOR_EACH_ROW (row) {
#if STAGES
        FOR_EACH_IN_PACK (k)
            io.staged[k] = kept[row][k];
#endif
        if (row < live && number < grid.rows)
            load_value_pack(&io, (own.first + (coord_t)row * own.stride) * PACK, values[row]);
    }
    FOR_EACH_ROW (row)
        if (row < live && number < grid.rows)
            store_target_pack(&io, (own.first + (coord_t)row * own.stride) * PACK, values[row]);
}
