// Stores each item of a strided expression. A thread takes ROWS packs, and divides once for each, however many
// the operands are. The last axis of the space counts packs.
//
// If MARCHES, a thread's packs are neighbours along the first axis, so that a stencil finds most of its items
// in the nearest cache. Otherwise a block's packs follow each other.
// Needs: value_t, load_value(), store_target().
#include "thread/places.cl"

typedef struct {
    coord_t width; // of a row, in items
    coord_t lead;  // the first pack of a row begins so many items before it
} grid_t;

// Returns the pack's first item.
DEVICE coord_t go_to_pack(operands* io, const space_t* space, grid_t grid, uint row) {
    const coord_t block = block_index();
    go_to(io, space, 0, AXES, (MARCHES ? block : block * ROWS + row) * THREADS + thread_index());
    if (MARCHES) io->place[0] = io->place[0] * ROWS + row;
    return io->place[LAST] * PACK - grid.lead;
}

DEVICE bool are_within(const operands* io, const space_t* space, grid_t grid, coord_t i, coord_t count) {
    return io->place[0] < space->axes[0].length && (PACK == 1 || (i >= 0 && i + count <= grid.width));
}

KERNEL void strided_tiles(space_t space, grid_t grid, OPERANDS) {
    await_earlier_kernels();
    operands io = BIND_OPERANDS;
    bool are_whole = true;
    FOR_EACH_ROW (row) {
    await_earlier_kernels();
        const coord_t i = go_to_pack(&io, &space, grid, row);
        are_whole &= are_within(&io, &space, grid, i, PACK);
    }

    value_t values[ROWS][PACK];
    if (are_whole) {
        FOR_EACH_ROW (row)
            load_value_pack(&io, go_to_pack(&io, &space, grid, row), values[row]);
        FOR_EACH_ROW (row)
            store_target_pack(&io, go_to_pack(&io, &space, grid, row), values[row]);
        return;
    }
    ROLLED_FOR (uint k = 0; k < PACK; ++k) {
        FOR_EACH_ROW (row) {
            const coord_t i = go_to_pack(&io, &space, grid, row) + k;
            if (are_within(&io, &space, grid, i, 1)) values[row][0] = load_value(&io, i);
        }
        FOR_EACH_ROW (row) {
            const coord_t i = go_to_pack(&io, &space, grid, row) + k;
            if (are_within(&io, &space, grid, i, 1)) store_target(&io, i, values[row][0]);
        }
    }
}
