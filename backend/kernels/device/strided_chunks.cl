// Stores each item of a strided expression. One thread per chunk, which goes row by row.
#include "thread/store_run.cl"

typedef struct {
    coord_t items;
    coord_t chunk_items;
    coord_t lead;
} grid_t;

// If MAY_OVERLAP, a last pack that ends with the row takes the place of single items. It is loaded before
// anything is stored, so the items that it shares with the one before get the same values again.
DEVICE void store_row(operands* io, coord_t i, coord_t count, coord_t lead) {
    const coord_t rest = MAY_OVERLAP && count > PACK ? count % PACK : 0;
    value_t last[PACK];
    if (rest > 0) load_value_pack(io, i + count - PACK, last);
    store_run(io, i, i + count - rest, MAY_OVERLAP ? -1 : lead, 0);
    if (rest > 0) store_target_pack(io, i + count - PACK, last);
}

KERNEL DEEPLY_NESTED void strided_chunks(space_t space, grid_t grid, OPERANDS) {
    operands io = BIND_OPERANDS;
    const coord_t first = block_index() * grid.chunk_items;
    go_to(&io, &space, 0, AXES, first);
    for (coord_t left = lesser(grid.chunk_items, grid.items - first); left > 0; next_row(&io, &space, 0)) {
        const coord_t count = lesser(left, space.axes[LAST].length - io.place[LAST]);
        store_row(&io, io.place[LAST], count, grid.lead);
        left -= count;
    }
}
