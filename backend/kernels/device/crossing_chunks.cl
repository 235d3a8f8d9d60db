// Stores each item of an expression whose operands disagree about the fastest axis. One thread per tile.
#include "thread/crossing.cl"
#include "thread/store_run.cl"

KERNEL DEEPLY_NESTED void crossing_chunks(space_t space, grid_t grid, OPERANDS) {
    LARGE_SHARED(crossing_storage, shared);
    operands io = BIND_OPERANDS;
    const patch_t patch = go_to_patch(&io, &space, grid);

    // Several columns at a time keep more of the memory's requests in flight.
    for (int x = 0; x < patch.width; x += 4) {
        ROLLED_FOR (int y = 0; y < patch.height; ++y) {
            io.place[LAST - 1] = patch.top + y;
            UNROLLED_FOR (int k = 0; k < 4; ++k)
                shared.items[y * patch.pitch + x + k] =
                    load_crossed(&io, patch.left + lesser(x + k, patch.width - 1));
        }
    }
    for (int y = 0; y < patch.height; ++y) {
        io.place[LAST - 1] = patch.top + y;
        store_run(&io, patch.left, patch.left + patch.width, grid.lead, shared.items + y * patch.pitch);
    }
}
