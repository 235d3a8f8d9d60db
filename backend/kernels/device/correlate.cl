// Weighted sums over a window, of which an expression is stored. A thread's unit is ROWS packs, one below the
// other. It goes through the window HEIGHT rows at a time, and each pack that it loads serves up to that many
// results. In the space, the last two axes count units. Needs: item_t, weight_t, staged_t (the sum),
// add_product(), load_item(), load_weight(), load_zero(), load_fill(), value_t, load_value(), store_target();
// EDGES, which is an edge_kind.
#include "thread/places.cl"

#define WRAPS (EDGES == 0)
#define MIRRORS (EDGES == 2)
#define FILLS (EDGES == 3)
#define LINES (ROWS + HEIGHT - 1)

typedef struct {
    coord_t units;
    coord_t thread_units;
    coord_t height; // of the result
    coord_t width;
    coord_t bands;        // the window's stretches of HEIGHT rows
    coord_t taps;         // in each of its rows
    space_t window;       // its last axis but one counts bands
    coord_t first[AXES];  // where in the source the first result's window begins
    coord_t extent[AXES]; // of the source
} grid_t;

// The coordinate that stands for one which may lie outside the source, at any distance.
DEVICE coord_t bounded(coord_t at, coord_t extent) {
    const coord_t below = lesser(at, extent - 1);
    if (!WRAPS && !MIRRORS) return below > 0 ? below : 0;
    if (at >= 0 && at < extent) return at;
    const coord_t period = WRAPS || extent == 1 ? extent : 2 * extent - 2;
    at %= period;
    if (at < 0) at += period;
    return at < extent ? at : period - at;
}

DEVICE bool is_filled(coord_t at, coord_t extent) {
    return FILLS && (at < 0 || at >= extent);
}

// The rows of the source that a band reads.
typedef struct {
    coord_t places[LINES];
    bool are_filled[LINES];
} lines_t;

// Adds the products of one column of the band, whose first item is at x.
DEVICE void add_column(operands* io, const lines_t* lines, coord_t x, coord_t extent, bool is_inside,
                       const weight_t* weights, staged_t (*sums)[PACK]) {
    UNROLLED_FOR (int line = 0; line < LINES; ++line) {
        item_t items[PACK];
        io->place[LAST - 1] = lines->places[line];
        if (is_inside)
            load_item_pack(io, x, items);
        else
            for (int k = 0; k < PACK; ++k)
                items[k] = load_item(io, bounded(x + k, extent));
        FOR_EACH_IN_PACK (k)
            if (lines->are_filled[line] || (!is_inside && is_filled(x + k, extent)))
                items[k] = load_fill(io, 0);
        UNROLLED_FOR (int row = 0; row < ROWS; ++row)
            FOR_EACH_IN_PACK (k)
                if (line - row >= 0 && line - row < HEIGHT)
                    sums[row][k] = add_product(io, 0, sums[row][k], items[k], weights[line - row]);
    }
}

DEVICE void add_band(operands* io, const grid_t* grid, const coord_t* origin, coord_t band,
                     staged_t (*sums)[PACK]) {
    go_to(io, &grid->window, 0, LAST, band);
    bool is_outside = false;
    UNROLLED_FOR (int axis = 0; axis < LAST - 1; ++axis) {
        const coord_t at = origin[axis] + grid->first[axis] + io->place[axis];
        is_outside |= is_filled(at, grid->extent[axis]);
        io->place[axis] = bounded(at, grid->extent[axis]);
    }
    lines_t lines;
    const coord_t top = origin[LAST - 1] + grid->first[LAST - 1] + io->place[LAST - 1] * HEIGHT;
    UNROLLED_FOR (int line = 0; line < LINES; ++line) {
        lines.places[line] = bounded(top + line, grid->extent[LAST - 1]);
        lines.are_filled[line] = is_outside || is_filled(top + line, grid->extent[LAST - 1]);
    }

    ROLLED_FOR (coord_t tap = 0; tap < grid->taps; ++tap) {
        weight_t weights[HEIGHT];
        UNROLLED_FOR (int row = 0; row < HEIGHT; ++row)
            weights[row] = load_weight(io, (band * HEIGHT + row) * grid->taps + tap);
        const coord_t x = origin[LAST] + grid->first[LAST] + tap;
        if (PACK > 1 && x >= 0 && x + PACK <= grid->extent[LAST])
            add_column(io, &lines, x, grid->extent[LAST], true, weights, sums);
        else
            add_column(io, &lines, x, grid->extent[LAST], false, weights, sums);
    }
}

DEVICE void store_sums(operands* io, const grid_t* grid, const coord_t* origin, staged_t (*sums)[PACK]) {
    UNROLLED_FOR (int axis = 0; axis < LAST; ++axis)
        io->place[axis] = origin[axis];
    const coord_t x = origin[LAST];
    FOR_EACH_ROW (row) {
        io->place[LAST - 1] = origin[LAST - 1] + row;
        if (io->place[LAST - 1] >= grid->height) continue;
        FOR_EACH_IN_PACK (k)
            io->staged[k] = sums[row][k];
        if (PACK == 1 || x + PACK <= grid->width) {
            value_t values[PACK];
            load_value_pack(io, x, values);
            store_target_pack(io, x, values);
            continue;
        }
        ROLLED_FOR (coord_t i = x; i < grid->width; ++i) {
            store_target(io, i, load_value(io, i));
            UNROLLED_FOR (uint k = 1; k < PACK; ++k)
                io->staged[k - 1] = io->staged[k];
        }
    }
}

KERNEL DEEPLY_NESTED void correlate(space_t space, grid_t grid, OPERANDS) {
    await_earlier_kernels();
    operands io = BIND_OPERANDS;
    const coord_t first = ((coord_t)block_index() * THREADS + thread_index()) * grid.thread_units;
    ROLLED_FOR (coord_t unit = first; unit < lesser(grid.units, first + grid.thread_units); ++unit) {
        go_to(&io, &space, 0, AXES, unit);
        coord_t origin[AXES];
        UNROLLED_FOR (int axis = 0; axis < AXES; ++axis)
            origin[axis] = io.place[axis] * (axis == LAST ? PACK : axis == LAST - 1 ? ROWS : 1);

        staged_t sums[ROWS][PACK];
        FOR_EACH_ROW (row)
            FOR_EACH_IN_PACK (k)
                sums[row][k] = load_zero(&io, 0);
        ROLLED_FOR (coord_t band = 0; band < grid.bands; ++band)
            add_band(&io, &grid, origin, band, sums);
        store_sums(&io, &grid, origin, sums);
    }
}
