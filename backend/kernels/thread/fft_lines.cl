// Transforms a line in each lane, in cells that stay in one thread's cache. The stages work in place: the
// points go in with their digits reversed, and the spectrum comes out in order.
// Needs: LATER_STAGES(), LATER_STAGES_BACKWARDS(), CELLS.
#include "thread/fft_pass.cl"

typedef IN_SHARED complex_t* cells_t;

// Each digit has an odd pitch, so that a butterfly's cells do not compete for one set of the cache.
DEVICE uint digit_offset(stage_t stage, uint k, uint weight) {
    return k / weight % stage.radix * stage.pitch;
}

#define JOINED_BY(s) (stage_table[s].span * stage_table[s].radix)
#define PLUS_ORDERED(s) +digit_offset(stage_table[s], k, stage_table[s].span)
#define PLUS_REVERSED(s) +digit_offset(stage_table[s], k, PADDED / JOINED_BY(s))

DEVICE uint ordered_cell(uint k) {
    return PLUS_ORDERED(0) LATER_STAGES(PLUS_ORDERED);
}

DEVICE uint reversed_cell(uint k) {
    return PLUS_REVERSED(0) LATER_STAGES(PLUS_REVERSED);
}

// The spectrum of reals has one more point than that of their pairs, which takes the last cell.
DEVICE uint signal_cell(uint k) {
    return IS_PAIRED && k == LENGTH ? CELLS - 1 : reversed_cell(k);
}

DEVICE uint spectrum_cell(uint k) {
    return IS_PAIRED && k == LENGTH ? CELLS - 1 : IS_CHIRPED ? reversed_cell(k) : ordered_cell(k);
}

// The butterflies that make the transform whose first point is `first`.
DEVICE void run_butterflies(stage_t stage, bool is_backwards, table_t table, cells_t cells, uint first) {
    const cells_t start = cells + ordered_cell(first);
    ROLLED_FOR (uint k = 0; k < stage.span; ++k) {
        const cells_t own = start + ordered_cell(k);
        complex_t v[MOST_RADIX];
        FOR_EACH_INPUT (stage, t)
            v[t] = own[t * stage.pitch];
        if (is_backwards)
            retreat(stage, table, k, v);
        else
            advance(stage, table, k, v);
        FOR_EACH_INPUT (stage, t)
            own[t * stage.pitch] = v[t];
    }
}

// The source of the next lines, as POINTS runs of LANES items. It is fetched during the stages, while memory
// would be idle. `io` is null if there is nothing to fetch.
typedef struct {
    const operands* io;
    index_t first, stride;
} outlook_t;

DEVICE void look_ahead(outlook_t next, uint first_number, uint numbers) {
    const uint runs = FROM_REALS && IS_PAIRED ? 2 : 1;
    if (next.io == 0) return;
    UNROLLED_FOR (uint run = 0; run < runs * numbers; ++run)
        if (first_number < LENGTH)
            prefetch_inputs(next.io, next.first + (first_number * runs + run) * next.stride, LANES);
}

// Each transform is made as soon as its parts are, while they are still in the nearest cache.
NEVER_INLINED void run_stages(cells_t cells, table_t table, outlook_t next) {
    ROLLED_FOR (uint done = FIRST_STAGE.radix; done <= PADDED; done += FIRST_STAGE.radix) {
#define ADVANCE_IF_DUE(s) \
    if (done % JOINED_BY(s) == 0) run_butterflies(stage_table[s], false, table, cells, done - JOINED_BY(s));
        look_ahead(next, done - FIRST_STAGE.radix, FIRST_STAGE.radix);
        ADVANCE_IF_DUE(0)
        LATER_STAGES(ADVANCE_IF_DUE)
    }
}

#if IS_CHIRPED || FILTERS
NEVER_INLINED void run_stages_backwards(cells_t cells, table_t table) {
    ROLLED_FOR (uint done = 0; done < PADDED; done += FIRST_STAGE.radix) {
#define RETREAT_IF_DUE(s) \
    if (done % JOINED_BY(s) == 0) run_butterflies(stage_table[s], true, table, cells, done);
        LATER_STAGES_BACKWARDS(RETREAT_IF_DUE)
        RETREAT_IF_DUE(0)
    }
}
#endif

#if IS_CHIRPED
NEVER_INLINED void transform_lines(cells_t cells, table_t table, outlook_t next) {
    ROLLED_FOR (uint k = 0; k < PADDED; ++k)
        cells[reversed_cell(k)] = k < LENGTH ? chirped(table, k, cells[reversed_cell(k)]) : complex_zero();
    run_stages(cells, table, next);
    ROLLED_FOR (uint k = 0; k < PADDED; ++k)
        cells[ordered_cell(k)] = convolved(table, k, cells[ordered_cell(k)]);
    run_stages_backwards(cells, table);
    ROLLED_FOR (uint k = 0; k < LENGTH; ++k)
        cells[reversed_cell(k)] = unchirped(table, k, cells[reversed_cell(k)]);
}

DEVICE void transform_lines_back(cells_t cells, table_t table) {
    const outlook_t nothing = {0, 0, 0};
    transform_lines(cells, table, nothing);
}
#else
#define transform_lines run_stages
#define transform_lines_back run_stages_backwards
#endif

// A spectrum that was loaded, for an inverse transform, lies where a signal does.
DEVICE cells_t half_spectrum_at(cells_t cells, uint k) {
    return cells + (FROM_REALS ? spectrum_cell(k) : signal_cell(k));
}

DEVICE void unpair_lines(cells_t cells, table_t table) {
    ROLLED_FOR (uint k = 0; k <= LENGTH / 2; ++k) {
        const complex_t low = *half_spectrum_at(cells, k), high = *half_spectrum_at(cells, LENGTH - k);
        *half_spectrum_at(cells, k) = unpaired(table, k, low, high);
        *half_spectrum_at(cells, LENGTH - k) = unpaired(table, LENGTH - k, high, low);
    }
}

// From the transform of reals to the first half of their spectrum.
DEVICE void halve_spectra(cells_t cells, table_t table) {
    if (IS_PAIRED) {
        cells[CELLS - 1] = cells[0];
        unpair_lines(cells, table);
    }
    cells[0] = real_part(cells[0]);
}

// From that half to what the inverse transform takes.
DEVICE void complete_spectra(cells_t cells, table_t table) {
    cells[0] = real_part(cells[0]);
    if (IS_PAIRED) {
        cells[CELLS - 1] = real_part(cells[CELLS - 1]);
        unpair_lines(cells, table);
        return;
    }
    ROLLED_FOR (uint k = 1; k <= LENGTH / 2; ++k)
        *half_spectrum_at(cells, LENGTH - k) = conjugate(*half_spectrum_at(cells, k));
}
