// One pass of a Fourier transform. A block takes LINES lines. The first stage loads its inputs straight into
// registers, and the last stores from them, so each point crosses the device's memory once in each direction.
// Needs: SHARED_TURNS, RESIDENT_BLOCKS.
#include "block/fft_lines.cl"

// The stage whose seats hold the results.
#define RESULT_STAGE stage_table[IS_CHIRPED || FILTERS ? 0 : STAGES - 1]

// How many items of the target a number is.
#define RESULT_PARTS (TO_REALS && IS_PAIRED ? 2 : 1)

// The last block may have too few lines, and repeats its last.
DEVICE line_t line_of(const pass_t* pass, uint in_block) {
    return nth_line(pass, min(block_index() * LINES + in_block, (uint)pass->lines - 1));
}

DEVICE bool stores(const pass_t* pass, seat_t seat) {
    return seat.exists && block_index() * LINES + seat.line < (uint)pass->lines;
}

// Seats beyond the line, which only Bluestein's method has, work on its last point.
DEVICE index_t real_point_of(stage_t stage, uint n) {
    return IS_CHIRPED ? min((uint)point_of(stage, n), (uint)LENGTH - 1) : point_of(stage, n);
}

DEVICE item_t item_from(complex_t z) {
    return item_of(z.x, z.y);
}

// As spot_of, on a side that has only the first half of each line's spectrum.
DEVICE spot_t halved_spot_of(const pass_t* pass, uint side, line_t line, index_t k) {
    const bool is_mirrored = !IS_PAIRED && 2 * k > POINTS;
    spot_t spot = spot_of(pass, side, line, is_mirrored ? POINTS - k : k);
    spot.is_mirrored = is_mirrored;
    spot.is_real = k == 0 || (2 * k == POINTS && side != TARGET);
    spot.exists = !is_mirrored || side != TARGET;
    return spot;
}

DEVICE complex_t loaded_point(const operands* io, const pass_t* pass, factors_t factors, line_t line,
                              index_t k) {
    const spot_t spot =
        TO_REALS && !FILTERS ? halved_spot_of(pass, SOURCE, line, k) : spot_of(pass, SOURCE, line, k);
    const item_t item = loaded_at(io, spot);
    return complex_of(item.x, FROM_REALS ? 0 : item.y * factors.loaded.y);
}

DEVICE complex_t loaded_number(const operands* io, const pass_t* pass, factors_t factors, table_t table,
                               line_t line, index_t k) {
#if FROM_REALS && PACK == 2
    source_t pair[2];
    load_source_pack(io, spot_of(pass, SOURCE, line, 2 * k).i, pair);
    return complex_of(pair[0], pair[1]);
#elif WORD_BYTES > 1 && !FROM_REALS && !TO_REALS && !WINDOW_SIDES && !FOLDED_SIDES
    source_t item; // as a pack, it comes in one load through OpenCL too
    load_source_pack(io, spot_of(pass, SOURCE, line, k).i, &item);
    return complex_of(item.x, item.y * factors.loaded.y);
#elif FROM_REALS && IS_PAIRED
    return complex_of(loaded_point(io, pass, factors, line, 2 * k).x,
                      loaded_point(io, pass, factors, line, 2 * k + 1).x);
#elif IS_PAIRED
    return unpaired(table, k, loaded_point(io, pass, factors, line, k),
                    loaded_point(io, pass, factors, line, LENGTH - k));
#else
    return loaded_point(io, pass, factors, line, k);
#endif
}

DEVICE complex_t weighed_point(const operands* io, const pass_t* pass, factors_t factors, line_t line,
                               index_t k, complex_t z) {
    const spot_t spot =
        FROM_REALS ? halved_spot_of(pass, SPECTRUM, line, k) : spot_of(pass, SPECTRUM, line, k);
    const item_t weighed = weighed_at(io, spot, item_from(stretched(z, factors.weighed)));
    return complex_of(weighed.x, weighed.y * factors.returned.y);
}

DEVICE spot_t target_spot_of(const pass_t* pass, line_t line, index_t k, uint part) {
    spot_t spot = FROM_REALS && !FILTERS ? halved_spot_of(pass, TARGET, line, k)
                                         : spot_of(pass, TARGET, line, k * RESULT_PARTS + part);
    spot.exists = spot.exists && (!IS_CHIRPED || k < LENGTH);
    return spot;
}

// All of a butterfly's values are computed before any is stored, so that their loads need not wait in turn.
DEVICE void store_numbers(const operands* io, const pass_t* pass, line_t line, uint lap, const complex_t* v) {
    value_t values[MOST_RADIX][RESULT_PARTS];
    FOR_EACH_INPUT (RESULT_STAGE, t) {
        const uint n = lap * RESULT_STAGE.radix + t;
        UNROLLED_FOR (uint part = 0; part < RESULT_PARTS; ++part) {
            const spot_t spot = target_spot_of(pass, line, point_of(RESULT_STAGE, n), part);
            if (spot.exists)
                values[t][part] = finished_at(io, spot, item_of(part == 0 ? v[n].x : v[n].y, v[n].y));
        }
    }
    FOR_EACH_INPUT (RESULT_STAGE, t) {
        UNROLLED_FOR (uint part = 0; part < RESULT_PARTS; ++part) {
            const spot_t spot =
                target_spot_of(pass, line, point_of(RESULT_STAGE, lap * RESULT_STAGE.radix + t), part);
            if (!spot.exists) continue;
            if (PACK != RESULT_PARTS || WORD_BYTES == 1)
                store_target(io, spot.i, values[t][part]);
            else if (part == 0)
                store_target_pack(io, spot.i, values[t]);
        }
    }
}

// The spectrum of reals has one more point than that of their pairs, and the thread with the first has it.
DEVICE void store_middle_point(const operands* io, const pass_t* pass, factors_t factors, table_t turns,
                               line_t line, complex_t first) {
    complex_t z = complex_of(2 * (first.x - first.y), 0);
    if (TURNS) z = times(z, spread(turn_of(pass, turns, line.position, LENGTH)));
    const spot_t spot = spot_of(pass, TARGET, line, LENGTH);
    store_target(io, spot.i, finished_at(io, spot, item_from(stretched(z, factors.stored))));
}

// A point's turn is that of its butterfly's first point, times one that all of the line's butterflies share.
DEVICE void share_turns(const pass_t* pass, table_t turns, IN_SHARED root_t* shared_turns) {
    for (uint n = thread_index(); n < LINES * RESULT_STAGE.radix; n += THREADS) {
        const uint k = min(n / LINES * butterflies_of(RESULT_STAGE), (uint)LENGTH);
        shared_turns[n] = turn_of(pass, turns, line_of(pass, n % LINES).position, k);
    }
}

DEVICE void apply_turns(const pass_t* pass, table_t turns, IN_SHARED const root_t* shared_turns, seat_t seat,
                        complex_t* v) {
    const uint k = IS_CHIRPED ? min(seat.first, (uint)LENGTH) : seat.first;
    const complex_t first = spread(turn_of(pass, turns, line_of(pass, seat.line).position, k));
    FOR_EACH_INPUT (RESULT_STAGE, t)
        v[t] = times(v[t], t == 0 ? first : times(first, spread(shared_turns[t * LINES + seat.line])));
}

// From the spectra of the lines as they were transformed to those that the caller means, and in a filter
// back.
DEVICE void treat_spectra(const operands* io, const pass_t* pass, factors_t factors, table_t table,
                          IN_SHARED cell_t* cells, complex_t* v) {
    complex_t partners[HELD] = {0};
    if (FROM_REALS && IS_PAIRED)
        exchange(cells, LAST_STAGE, SPECTRUM_STAGE, INPUTS, v, SPECTRUM_STAGE, PARTNERS, partners);
    FOR_EACH_ROUND (SPECTRUM_STAGE, lap) {
        const line_t line = line_of(pass, seat_of(SPECTRUM_STAGE, lap).line);
        FOR_EACH_INPUT (SPECTRUM_STAGE, t) {
            const uint n = lap * SPECTRUM_STAGE.radix + t;
            const index_t k = real_point_of(SPECTRUM_STAGE, n);
            complex_t own = IS_PAIRED ? unpaired(table, k, v[n], partners[n]) : v[n];
            if (FILTERS) own = weighed_point(io, pass, factors, line, k, own);
            if (FILTERS && IS_PAIRED) {
                const complex_t partner = unpaired(table, LENGTH - k, partners[n], v[n]);
                own = unpaired(table, k, own, weighed_point(io, pass, factors, line, LENGTH - k, partner));
            }
            v[n] = own;
        }
    }
}

typedef struct {
    root_t turns[SHARED_TURNS];
    cell_t cells[CELLS];
} fft_storage;

CROWDED_KERNEL(RESIDENT_BLOCKS)
void fft_tiles(pass_t pass, factors_t factors, table_t table, table_t turns,
               SIZED_SHARED_PARAMETER OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    SIZED_SHARED(fft_storage, storage);
    complex_t v[HELD] = {0};

    FOR_EACH_ROUND (FIRST_STAGE, lap) {
        const line_t line = line_of(&pass, seat_of(FIRST_STAGE, lap).line);
        FOR_EACH_INPUT (FIRST_STAGE, t) {
            const uint n = lap * FIRST_STAGE.radix + t;
            v[n] = loaded_number(&io, &pass, factors, table, line, real_point_of(FIRST_STAGE, n));
        }
    }
    if (PREFETCH_TILES > 0 && block_index() + PREFETCH_TILES + 1 < block_count())
        prefetch_inputs(&io, line_of(&pass, PREFETCH_TILES * LINES).starts[SOURCE], LINES * POINTS);
    if (TURNS) share_turns(&pass, turns, storage->turns);

    transform_lines(storage->cells, table, v);
    if (STAGES == 1) block_barrier(); // the exchanges do this for the shared turns, and for a pass in place
    if (FROM_REALS && IS_PAIRED && !FILTERS) {
        FOR_EACH_ROUND (RESULT_STAGE, lap) {
            const seat_t seat = seat_of(RESULT_STAGE, lap);
            if (seat.first == 0 && stores(&pass, seat))
                store_middle_point(&io, &pass, factors, turns, line_of(&pass, seat.line),
                                   v[lap * RESULT_STAGE.radix]);
        }
    }
    if (FILTERS || (FROM_REALS && IS_PAIRED)) treat_spectra(&io, &pass, factors, table, storage->cells, v);
    if (FILTERS) transform_lines_back(storage->cells, table, v);

    FOR_EACH_ROUND (RESULT_STAGE, lap) {
        const seat_t seat = seat_of(RESULT_STAGE, lap);
        complex_t* const own = v + lap * RESULT_STAGE.radix;
        if (TURNS) apply_turns(&pass, turns, storage->turns, seat, own);
        FOR_EACH_INPUT (RESULT_STAGE, t)
            own[t] = stretched(own[t], factors.stored);
        if (stores(&pass, seat)) store_numbers(&io, &pass, line_of(&pass, seat.line), lap, v);
    }
}
