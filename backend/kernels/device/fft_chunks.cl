// One pass of a Fourier transform. One thread takes LANES lines at a time, one in each lane of its vectors.
// It moves them a run at a time, which is LANES items that lie side by side in memory: one point of each line
// if the lines are columns, or else a piece of one row, which a transposition deals out to the lanes.
#include "thread/fft_lanes.cl"
#include "thread/fft_lines.cl"

#define TURN_STEP (LENGTH > 512 ? 32 : 16)

typedef struct {
    complex_t cells[CELLS];

    // A point's turn is the product of one for each of its two digits.
    complex_t low_turns[TURN_STEP], high_turns[LENGTH / TURN_STEP + 1];
} fft_storage;

typedef struct {
    line_t lines[LANES];
    uint count;
    bool is_run[3]; // whether the lines are neighbouring columns on that side
} group_t;

DEVICE void find_lines(const pass_t* pass, uint first, uint count, group_t* group) {
    group->count = count;
    UNROLLED_FOR (uint side = 0; side < 3; ++side)
        group->is_run[side] = count == LANES;
    ROLLED_FOR (uint l = 0; l < LANES; ++l) {
        const line_t line = group->lines[l] = nth_line(pass, first + min(l, count - 1));
        UNROLLED_FOR (uint side = 0; side < 3; ++side)
            group->is_run[side] &= line.starts[side] == group->lines[0].starts[side] + l &&
                                   (!IS_FOLDED(side) || pass->axis_stride == 1) &&
                                   line.position >= group->lines[l == 0 ? 0 : l - 1].position;
    }
}

DEVICE complex_t turns_of(const pass_t* pass, table_t turns, const group_t* group, uint k) {
    union {
        root_t roots[LANES];
        complex_t woven;
    } lanes;
    ROLLED_FOR (uint l = 0; l < LANES; ++l)
        lanes.roots[l] = turn_of(pass, turns, group->lines[l].position, k);
    return unwoven(lanes.woven);
}

DEVICE void find_turns(const pass_t* pass, table_t turns, const group_t* group,
                       IN_SHARED fft_storage* storage) {
    ROLLED_FOR (uint k = 0; k < TURN_STEP && k <= LENGTH; ++k)
        storage->low_turns[k] = turns_of(pass, turns, group, k);
    ROLLED_FOR (uint k = 0; k <= LENGTH / TURN_STEP; ++k)
        storage->high_turns[k] = turns_of(pass, turns, group, k * TURN_STEP);
}

#define HAS_REALS(side) ((side) == SOURCE ? FROM_REALS : (side) == TARGET && TO_REALS)
#define POINTS_ON(side) ((FROM_REALS || TO_REALS) && !HAS_REALS(side) ? POINTS / 2 + 1 : POINTS)

// Point k of the lines, as the spectrum or the target is to have it.
DEVICE complex_t taken(IN_SHARED const fft_storage* storage, factors_t factors, uint side, uint k) {
    const uint number = HAS_REALS(side) && IS_PAIRED ? k / 2 : k;
    complex_t z = storage->cells[side == TARGET && FILTERS ? signal_cell(number) : spectrum_cell(number)];
    if (side == SPECTRUM) return stretched(z, factors.weighed);
    if (TURNS) z = times(z, times(storage->low_turns[k % TURN_STEP], storage->high_turns[k / TURN_STEP]));
    z = stretched(z, factors.stored);
    return HAS_REALS(side) && IS_PAIRED && k % 2 == 1 ? complex_of(z.y, z.y) : z;
}

// Takes in point k of the source, or of the spectrum once it is weighed.
DEVICE void keep(IN_SHARED fft_storage* storage, factors_t factors, uint side, uint k, complex_t z) {
    if (side == SPECTRUM)
        storage->cells[spectrum_cell(k)] = complex_of(z.x, z.y * factors.returned.y);
    else if (FROM_REALS && IS_PAIRED)
        ((IN_SHARED lanes_t*)(storage->cells + reversed_cell(k / 2)))[k % 2] = z.x;
    else
        storage->cells[signal_cell(k)] = FROM_REALS ? real_part(z) : complex_of(z.x, z.y * factors.loaded.y);
}

typedef union {
    complex_t woven;
    real_t parts[LANES][2];
    real_t reals[LANES];
} run_t;

DEVICE item_t item_in(const run_t* run, uint l) {
    return item_of(run->parts[l][0], run->parts[l][1]);
}

DEVICE void set_item(run_t* run, uint l, item_t item) {
    run->parts[l][0] = item.x;
    run->parts[l][1] = item.y;
}

// Loads, weighs or stores the run that begins at item i.
DEVICE complex_t visit_run(const operands* io, uint side, index_t i, complex_t z) {
    run_t run;
    run.woven = HAS_REALS(side) ? z : woven(z);
    value_t values[LANES];
    FOR_EACH_IN_PACK (l) {
        if (side == SOURCE && FROM_REALS) run.reals[l] = ITEM_FROM(load_source(io, i + l)).x;
        if (side == SOURCE && !FROM_REALS) set_item(&run, l, ITEM_FROM(load_source(io, i + l)));
        if (side == SPECTRUM) set_item(&run, l, weigh(io, i + l, item_in(&run, l)));
        if (side == TARGET)
            values[l] =
                finish(io, i + l, RESULT_FROM(TO_REALS ? item_of(run.reals[l], 0) : item_in(&run, l)));
    }
    if (side == TARGET && STREAM_STORES && i % PACK == 0) {
        store_target_pack(io, i, values);
    } else if (side == TARGET) {
        FOR_EACH_IN_PACK (l)
            store_target(io, i + l, values[l]);
    }
    return HAS_REALS(side) ? run.woven : unwoven(run.woven);
}

// The same for LANES points of each row, from point k on.
DEVICE void visit_square(const operands* io, const pass_t* pass, factors_t factors, const group_t* group,
                         IN_SHARED fft_storage* storage, uint side, uint k) {
    lanes_t xs[LANES], ys[LANES];
    ROLLED_FOR (uint p = 0; p < LANES; ++p) {
        if (side == SOURCE && group->count == LANES) break;
        const complex_t z = side == SOURCE ? complex_zero() : taken(storage, factors, side, k + p);
        xs[p] = z.x;
        ys[p] = z.y;
    }
    if (side != SOURCE) transpose_lanes(xs);
    if (side != SOURCE && !HAS_REALS(side)) transpose_lanes(ys);
    ROLLED_FOR (uint l = 0; l < group->count; ++l) {
        const index_t i = spot_of(pass, side, group->lines[l], k).i;
        const complex_t z =
            visit_run(io, side, i, side == SOURCE ? complex_zero() : complex_of(xs[l], ys[l]));
        if (side != TARGET) xs[l] = z.x, ys[l] = z.y;
    }
    if (side == TARGET) return;
    transpose_lanes(xs);
    if (!HAS_REALS(side)) transpose_lanes(ys);
    ROLLED_FOR (uint p = 0; p < LANES; ++p)
        keep(storage, factors, side, k + p, complex_of(xs[p], ys[p]));
}

// The same for point k of each line, wherever they are.
DEVICE complex_t visit_points(const operands* io, const pass_t* pass, const group_t* group, uint side, uint k,
                              complex_t z) {
    const spot_t first = spot_of(pass, side, group->lines[0], k);
    const spot_t last = spot_of(pass, side, group->lines[LANES - 1], k);
    if (!IS_IN_ROWS(side) && group->is_run[side] && first.exists && last.exists && !first.is_real &&
        !last.is_real && first.is_mirrored == last.is_mirrored) {
        z = visit_run(io, side, first.is_mirrored ? last.i : first.i, first.is_mirrored ? mirrored(z) : z);
        return first.is_mirrored ? mirrored(z) : z;
    }

    run_t run;
    run.woven = woven(z);
    ROLLED_FOR (uint l = 0; l < group->count; ++l) {
        const spot_t spot = spot_of(pass, side, group->lines[l], k);
        if (side == SOURCE) set_item(&run, l, loaded_at(io, spot));
        if (side == SPECTRUM) set_item(&run, l, weighed_at(io, spot, item_in(&run, l)));
        if (side == TARGET && spot.exists) store_target(io, spot.i, finished_at(io, spot, item_in(&run, l)));
    }
    return unwoven(run.woven);
}

DEVICE void visit_side(const operands* io, const pass_t* pass, factors_t factors, const group_t* group,
                       IN_SHARED fft_storage* storage, uint side) {
    uint k = 0, end = POINTS_ON(side);
    if (IS_IN_ROWS(side) && HAS_WINDOW(side)) {
        k = (uint)pass->windows[side].begin;
        end = (uint)min((index_t)end, k + pass->windows[side].size);
        if (side == SOURCE)
            ROLLED_FOR (uint beyond = end; beyond < POINTS; ++beyond)
                keep(storage, factors, side, beyond, complex_zero());
    }
    if (IS_IN_ROWS(side) && POINTS_ON(side) >= LANES)
        ROLLED_FOR (; k + LANES <= end; k += LANES)
            visit_square(io, pass, factors, group, storage, side, k);
    ROLLED_FOR (; k < end; ++k) {
        const complex_t z = visit_points(io, pass, group, side, k,
                                         side == SOURCE ? complex_zero() : taken(storage, factors, side, k));
        if (side != TARGET) keep(storage, factors, side, k, z);
    }
}

KERNEL void fft_chunks(pass_t pass, factors_t factors, table_t table, table_t turns, index_t chunk_lines,
                       OPERANDS) {
    const operands io = BIND_OPERANDS;
    LARGE_SHARED(fft_storage, storage);
    const tile_t chunk = nth_chunk(block_index(), (uint)chunk_lines, pass.lines);

    ROLLED_FOR (uint done = 0; done < chunk.count; done += LANES) {
        group_t group;
        find_lines(&pass, (uint)chunk.first + done, min(chunk.count - done, (uint)LANES), &group);
        if (TURNS) find_turns(&pass, turns, &group, &storage);

        visit_side(&io, &pass, factors, &group, &storage, SOURCE);
        if (TO_REALS && !FILTERS) complete_spectra(storage.cells, table);
        const outlook_t next = {done + LANES < chunk.count ? &io : 0,
                                nth_line(&pass, (uint)chunk.first + done + LANES).starts[SOURCE],
                                IS_IN_ROWS(SOURCE) ? LANES : pass.point.strides[SOURCE]};
        transform_lines(storage.cells, table, next);
        if (FROM_REALS) halve_spectra(storage.cells, table);
#if FILTERS
        visit_side(&io, &pass, factors, &group, &storage, SPECTRUM);
        if (TO_REALS) complete_spectra(storage.cells, table);
        transform_lines_back(storage.cells, table);
#endif
        visit_side(&io, &pass, factors, &group, &storage, TARGET);
    }
}
