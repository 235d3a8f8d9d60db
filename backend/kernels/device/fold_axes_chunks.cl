// Folds along axes, and stores an expression of each total. One thread per block; spots and steps are single
// items. It folds along the last axis one result at a time, and across it a strip of results, which stays in
// the cache. Needs: thread/fold_run.cl as instance 0, STRIP.
#include "thread/fold_grid.cl"
#include "thread/store_run.cl"

typedef struct {
    acc_t0 totals[STRIP];
} strip_storage;

DEVICE acc_t0 fold_earlier(const operands* io, GLOBAL const acc_t0* earlier, grid_t grid, coord_t spot) {
    acc_t0 total;
    ROLLED_FOR (coord_t begin = 0; begin < grid.steps; begin += 128) {
        acc_t0 next = earlier[begin * grid.spots + spot];
        ROLLED_FOR (coord_t step = begin + 1; step < lesser(grid.steps, begin + 128); ++step)
            next = combine0(io, next, earlier[step * grid.spots + spot]);
        total = begin > 0 ? combine0(io, total, next) : next;
    }
    return total;
}

#if FOLDS_LAST
DEVICE acc_t0 fold_steps(operands* io, const space_t* space, coord_t begin, coord_t end) {
    acc_t0 total;
    go_to_step(io, space, begin);
    for (coord_t step = begin; step < end; next_row(io, space, KEPT)) {
        const coord_t count = lesser(end - step, space->axes[LAST].length - io->place[LAST]);
        const acc_t0 next = fold_run0(io, io->place[LAST], io->place[LAST] + count, 0, false);
        total = step > begin ? combine0(io, total, next) : next;
        step += count;
    }
    return total;
}
#else
// Adds `rows` steps to the totals of the items [first, end) of a row.
DEVICE void add_rows(operands* io, const space_t* space, coord_t step, uint rows, bool has_totals,
                     coord_t first, coord_t end, IN_SHARED acc_t0* totals) {
    coord_t i = first;
    for (; i + PACK <= end; i += PACK) {
        acc_t0 sums[PACK];
        FOR_EACH_ROW (row) {
            if (row >= rows) continue;
            acc_t0 items[PACK];
            go_to_step(io, space, step + row);
            prefetch_inputs(io, i + 32 * PACK, PACK);
            load_item0_pack(io, i, row == 0 ? sums : items);
            FOR_EACH_IN_PACK (k)
                if (row > 0) sums[k] = combine0(io, sums[k], items[k]);
        }
        if (has_totals)
            FOR_EACH_IN_PACK (k)
                sums[k] = combine0(io, totals[i - first + k], sums[k]);
        FOR_EACH_IN_PACK (k)
            totals[i - first + k] = sums[k];
    }
    ROLLED_FOR (; i < end; ++i) {
        acc_t0 sum;
        FOR_EACH_ROW (row) {
            if (row >= rows) continue;
            go_to_step(io, space, step + row);
            sum = row > 0 ? combine0(io, sum, load_item0(io, i)) : load_item0(io, i);
        }
        totals[i - first] = has_totals ? combine0(io, totals[i - first], sum) : sum;
    }
}

DEVICE void fold_strip(operands* io, const space_t* space, coord_t begin, coord_t end, coord_t i,
                       coord_t count, IN_SHARED acc_t0* totals) {
    coord_t step = begin;
    ROLLED_FOR (; step + ROWS <= end; step += ROWS)
        add_rows(io, space, step, ROWS, step > begin, i, i + count, totals);
    ROLLED_FOR (; step < end; ++step)
        add_rows(io, space, step, 1, step > begin, i, i + count, totals);
}
#endif

KERNEL DEEPLY_NESTED void fold_axes_chunks(space_t space, grid_t grid, GLOBAL const acc_t0* earlier,
                                           GLOBAL acc_t0* later, OPERANDS) {
    LARGE_SHARED(strip_storage, shared);
    operands io = BIND_OPERANDS;
    coord_t stretch = block_index();
    coord_t spot = take_digit(&stretch, grid.groups) * grid.group;
    const coord_t last_spot = lesser(grid.spots, spot + grid.group);
    const coord_t begin = stretch * grid.stretch;
    const coord_t end = lesser(grid.steps, begin + grid.stretch);

    while (spot < last_spot) {
        go_to_spot(&io, &space, spot);
#if FOLDS_LAST
        const acc_t0 total =
            grid.has_earlier ? fold_earlier(&io, earlier, grid, spot) : fold_steps(&io, &space, begin, end);
        io.staged[0] = total;
        if (grid.has_later)
            later[stretch * grid.spots + spot] = total;
        else
            store_target(&io, 0, load_value(&io, 0));
        ++spot;
#else
        const coord_t i = io.place[LAST];
        const coord_t count = lesser(lesser(last_spot - spot, STRIP), space.axes[LAST].length - i);
        if (!grid.has_earlier) fold_strip(&io, &space, begin, end, i, count, shared.totals);
        ROLLED_FOR (coord_t k = 0; k < (grid.has_earlier ? count : 0); ++k)
            shared.totals[k] = fold_earlier(&io, earlier, grid, spot + k);
        ROLLED_FOR (coord_t k = 0; k < (grid.has_later ? count : 0); ++k)
            later[stretch * grid.spots + spot + k] = shared.totals[k];
        if (!grid.has_later) store_run(&io, i, i + count, -1, shared.totals);
        spot += count;
#endif
    }
}
