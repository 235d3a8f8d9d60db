// Stores each item of an expression whose operands disagree about the fastest axis. One block per tile.
// Needs: value_t, load_value(), store_target().
#include "thread/crossing.cl"

DEVICE void stage(operands* io, grid_t grid, patch_t patch, bool is_full,
                  IN_SHARED crossing_storage* shared) {
    staged_t items[ROWS];
    FOR_EACH_ROW (row) {
        const int number = row * THREADS + thread_index();
        const int y = number & ((1 << grid.height_bits) - 1);
        const int x = number >> grid.height_bits;
        io->place[LAST - 1] = patch.top + y;
        if (is_full || (y < patch.height && x < patch.width)) items[row] = load_crossed(io, patch.left + x);
    }
    FOR_EACH_ROW (row) {
        const int number = row * THREADS + thread_index();
        shared->items[(number & ((1 << grid.height_bits) - 1)) * patch.pitch + (number >> grid.height_bits)] =
            items[row];
    }
}

// Returns the item's index, or -1 if it lies outside the patch.
DEVICE coord_t go_to_item(operands* io, grid_t grid, patch_t patch, bool is_full, uint row) {
    const int number = row * THREADS + thread_index();
    const int x = number & ((1 << grid.width_bits) - 1);
    const int y = number >> grid.width_bits;
    io->place[LAST - 1] = patch.top + y;
    return is_full || (y < patch.height && x < patch.width) ? patch.left + x : -1;
}

DEVICE void store_patch(operands* io, grid_t grid, patch_t patch, bool is_full,
                        IN_SHARED const crossing_storage* shared) {
    value_t values[ROWS];
    FOR_EACH_ROW (row) {
        const int number = row * THREADS + thread_index();
        io->staged[0] = shared->items[number + (number >> grid.width_bits)];
        const coord_t i = go_to_item(io, grid, patch, is_full, row);
        if (is_full || i >= 0) values[row] = load_value(io, i);
    }
    FOR_EACH_ROW (row) {
        const coord_t i = go_to_item(io, grid, patch, is_full, row);
        if (is_full || i >= 0) store_target(io, i, values[row]);
    }
}

KERNEL void crossing_tiles(space_t space, grid_t grid, OPERANDS) {
    await_earlier_kernels();
    SHARED crossing_storage shared;
    operands io = BIND_OPERANDS;
    const patch_t patch = go_to_patch(&io, &space, grid);
    const bool is_full = patch.height * patch.width == TILE_ITEMS;
    if (is_full)
        stage(&io, grid, patch, true, &shared);
    else
        stage(&io, grid, patch, false, &shared);
    block_barrier();
    if (is_full)
        store_patch(&io, grid, patch, true, &shared);
    else
        store_patch(&io, grid, patch, false, &shared);
}
