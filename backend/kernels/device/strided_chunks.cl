// Stores each item of a strided expression. One thread per chunk, which goes row by row.
#include "thread/store_run.cl"

typedef struct {
    coord_t items;
    coord_t chunk_items;
    coord_t lead;
} grid_t;

KERNEL DEEPLY_NESTED void strided_chunks(space_t space, grid_t grid, OPERANDS) {
    operands io = BIND_OPERANDS;
    const coord_t first = block_index() * grid.chunk_items;
    go_to(&io, &space, 0, AXES, first);
    for (coord_t left = lesser(grid.chunk_items, grid.items - first); left > 0; next_row(&io, &space, 0)) {
        const coord_t count = lesser(left, space.axes[LAST].length - io.place[LAST]);
        store_run(&io, io.place[LAST], io.place[LAST] + count, grid.lead, 0);
        left -= count;
    }
}
