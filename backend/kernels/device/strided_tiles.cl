// Stores each item of a strided expression. A thread takes ROWS packs, and divides once for each, however
// many the operands are. The last axis of the space counts packs.
// Needs: value_t, load_value(), store_target(); HAS_MARGINS if packs may reach beyond their rows.
#include "thread/places.cl"

typedef struct {
    coord_t width; // of a row, in items
    coord_t lead;  // the first pack of a row begins so many items before it
} grid_t;

// Returns the pack's first item.
DEVICE coord_t go_to_pack(operands* io, const space_t* space, grid_t grid, uint row) {
    go_to(io, space, 0, AXES, ((coord_t)block_index() * ROWS + row) * THREADS + thread_index());
    return io->place[LAST] * PACK - grid.lead;
}

// The items of a pack that lie outside its row have been computed too, and are dropped here.
DEVICE void store_pack(const operands* io, grid_t grid, coord_t i, const value_t* values) {
    if (!HAS_MARGINS || (i >= 0 && i + PACK <= grid.width)) {
        store_target_pack(io, i, values);
        return;
    }
    UNROLLED_FOR (int k = 0; k < PACK; ++k)
        if (i + k >= 0 && i + k < grid.width) store_target(io, i + k, values[k]);
}

KERNEL void strided_tiles(space_t space, grid_t grid, OPERANDS) {
    await_earlier_kernels();
    operands io = BIND_OPERANDS;
    value_t values[ROWS][PACK];
    go_to_pack(&io, &space, grid, ROWS - 1);
    if (io.place[0] < space.axes[0].length) {
        FOR_EACH_ROW (row)
            load_value_pack(&io, go_to_pack(&io, &space, grid, row), values[row]);
        FOR_EACH_ROW (row)
            store_pack(&io, grid, go_to_pack(&io, &space, grid, row), values[row]);
        return;
    }
    ROLLED_FOR (uint row = 0; row + 1 < ROWS; ++row) {
        const coord_t i = go_to_pack(&io, &space, grid, row);
        if (io.place[0] >= space.axes[0].length) return;
        load_value_pack(&io, i, values[0]);
        store_pack(&io, grid, i, values[0]);
    }
}
