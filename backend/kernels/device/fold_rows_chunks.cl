// Folds each row FOLDS times, and then stores an expression of its items and totals, while the row is in the
// cache. If STAGES, the items of the last fold are kept for that. One thread per chunk of rows.
// Needs: an instance of thread/fold_run.cl for each fold; LONGEST_ROW.
#include "thread/folds_of_row.cl"
#include "thread/store_run.cl"

typedef struct {
    coord_t rows;
    coord_t chunk_rows;
    coord_t lead;
} grid_t;

typedef struct {
    staged_t items[STAGES ? LONGEST_ROW : 1];
} row_storage;

#define FOLD_ROW(n) \
    io.total##n[0] = fold_run##n(&io, 0, width, (IN_SHARED acc_t##n*)shared.items, STAGES && n + 1 == FOLDS);

KERNEL DEEPLY_NESTED void fold_rows_chunks(space_t space, grid_t grid, OPERANDS) {
    LARGE_SHARED(row_storage, shared);
    operands io = BIND_OPERANDS;
    const coord_t width = space.axes[LAST].length;
    const coord_t first = block_index() * grid.chunk_rows;
    for (coord_t number = first; number < lesser(grid.rows, first + grid.chunk_rows); ++number) {
        go_to(&io, &space, 0, LAST, number);
        FOR_EACH_FOLD(FOLD_ROW)
        store_run(&io, 0, width, grid.lead, shared.items);
    }
}
