// A tile of the last two axes, through which pass the operands whose items lie along the first of the two.
// They are read down its columns, and used along its rows. In the space, both axes count tiles. Needs:
// staged_t, load_crossed().
#include "thread/places.cl"

// Rows are an item longer than they need be, which spreads a column over the banks. They have at least 4
// items.
typedef struct {
    staged_t items[TILE_ITEMS + TILE_ITEMS / 4];
} crossing_storage;

typedef struct {
    coord_t height;
    coord_t width;
    coord_t height_bits; // of a tile
    coord_t width_bits;
    coord_t lead;
} grid_t;

typedef struct {
    coord_t top;
    coord_t left;
    int height;
    int width;
    int pitch;
} patch_t;

DEVICE patch_t go_to_patch(operands* io, const space_t* space, grid_t grid) {
    go_to(io, space, 0, AXES, block_index());
    const coord_t top = io->place[LAST - 1] << grid.height_bits;
    const coord_t left = io->place[LAST] << grid.width_bits;
    const patch_t patch = {top, left, (int)lesser(grid.height - top, 1 << grid.height_bits),
                           (int)lesser(grid.width - left, 1 << grid.width_bits), (1 << grid.width_bits) + 1};
    return patch;
}
