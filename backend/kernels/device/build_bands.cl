// Checks the rows of a sparse matrix, finds out how they would fit into bands, and writes the bands' columns.
// Needs: number_t, column_t.
#include "thread/band_format.cl"
#include "thread/tasks.cl"

// Lane i has counts[i] of the `given` columns, from firsts[i] on. They count from the diagonal if
// `is_relative`.
#define LANE_PARAMETERS                                                          \
    index_t lanes, GLOBAL const number_t *firsts, GLOBAL const number_t *counts, \
        GLOBAL const number_t *given, uint is_relative
#define BIND_LANES {lanes, firsts, counts, given, is_relative}

typedef struct {
    index_t count;
    GLOBAL const number_t* firsts;
    GLOBAL const number_t* counts;
    GLOBAL const number_t* given;
    uint is_relative;
} lanes_t;

// Turns offsets into the bounds of rows, which count from the first offset, and checks both them and the
// columns. `patterns`, unless it is null, names the offsets of each row. One task per row, and per entry.
KERNEL void bound_rows(index_t rows, index_t entries, index_t column_end, GLOBAL const number_t* offsets,
                       GLOBAL const number_t* patterns, GLOBAL const number_t* given, GLOBAL number_t* firsts,
                       GLOBAL number_t* counts, GLOBAL uint* refused) {
    bool is_wrong = false;
    FOR_EACH_TASK (row, rows) {
        GLOBAL const number_t* own = offsets + (patterns ? patterns[row] : row);
        firsts[row] = own[0] - offsets[0];
        counts[row] = own[1] - own[0];
        is_wrong |= own[1] < own[0];
    }
    FOR_EACH_TASK (entry, entries)
        is_wrong |= given[entry] >= column_end;
    if (is_wrong) atomic_max_global(refused, 1);
}

// What the lanes of a band have not yet put on a diagonal.
typedef struct {
    number_t next[BAND_LANES];
    number_t left[BAND_LANES];
    number_t offset[BAND_LANES]; // of the next entry's column from the row
} band_walk;

DEVICE void look_ahead(const lanes_t* rows, index_t band, uint lane, band_walk* walk) {
    if (walk->left[lane] == 0) return;
    const number_t origin = rows->is_relative ? 0 : band * BAND_LANES + lane;
    walk->offset[lane] = rows->given[walk->next[lane]] - origin;
}

// Returns the length of the band's longest row.
DEVICE number_t begin_walk(const lanes_t* rows, index_t band, band_walk* walk) {
    number_t longest = 0;
    ROLLED_FOR (uint lane = 0; lane < BAND_LANES; ++lane) {
        const index_t row = band * BAND_LANES + lane;
        walk->next[lane] = row < rows->count ? rows->firsts[row] : 0;
        walk->left[lane] = row < rows->count ? rows->counts[row] : 0;
        walk->offset[lane] = 0;
        longest = max(longest, walk->left[lane]);
    }
    return longest;
}

DEVICE void look_ahead_in_all(const lanes_t* rows, index_t band, band_walk* walk) {
    ROLLED_FOR (uint lane = 0; lane < BAND_LANES; ++lane)
        look_ahead(rows, band, lane, walk);
}

// The lane with the most entries left chooses, or of several the one whose next entry is leftmost. Each row
// thus keeps its order. The diagonal has no lanes once all are done.
DEVICE diagonal_t next_diagonal(const lanes_t* rows, index_t band, band_walk* walk) {
    const number_t sign = ~(~(number_t)0 >> 1);
    number_t most = 0;
    for (uint lane = 0; lane < BAND_LANES; ++lane)
        most = max(most, walk->left[lane]);
    number_t leftmost = ~(number_t)0;
    for (uint lane = 0; lane < BAND_LANES; ++lane)
        leftmost = min(leftmost, walk->left[lane] == most ? walk->offset[lane] ^ sign : ~(number_t)0);

    diagonal_t diagonal = {(column_t)(leftmost ^ sign), 0};
    if (most == 0) return diagonal;
    ROLLED_FOR (uint lane = 0; lane < BAND_LANES; ++lane) {
        if (walk->left[lane] == 0 || walk->offset[lane] != (leftmost ^ sign)) continue;
        diagonal.lanes |= 1u << lane;
        ++walk->next[lane];
        --walk->left[lane];
        look_ahead(rows, band, lane, walk);
    }
    return diagonal;
}

// As in sparse/bands.cpp.
typedef struct {
    uint listed_steps[2];
    uint diagonal_steps[2];
    uint longest;
    uint is_hopeless;
} findings_t;

// Not every device has 64-bit atomics.
DEVICE void add_to_halves(GLOBAL uint* halves, ulong amount) {
    const uint low = (uint)amount;
    const uint high = (uint)(amount >> 32) + (atomic_add_global(halves, low) + low < low ? 1 : 0);
    if (high != 0) atomic_add_global(halves + 1, high);
}

// Counts the steps that each band needs in either form. The search for diagonals is hopeless if a row is
// longer than `longest_searched`, or a band has several times as many as its longest row has entries.
KERNEL void survey_bands(LANE_PARAMETERS, index_t longest_searched, GLOBAL number_t* listed_widths,
                         GLOBAL number_t* diagonal_widths, GLOBAL findings_t* found) {
    const lanes_t rows = BIND_LANES;
    ulong listed_steps = 0;
    ulong diagonal_steps = 0;
    number_t longest = 0;
    bool is_hopeless = false;
    FOR_EACH_TASK (band, (lanes + BAND_LANES - 1) / BAND_LANES) {
        band_walk walk;
        const number_t width = begin_walk(&rows, band, &walk);
        listed_widths[band] = width;
        listed_steps += width;
        longest = max(longest, width);
        is_hopeless |= width > longest_searched;
        if (is_hopeless) continue;

        look_ahead_in_all(&rows, band, &walk);
        number_t diagonals = 0;
        while (!is_hopeless && next_diagonal(&rows, band, &walk).lanes != 0)
            is_hopeless = ++diagonals > 4 * width + BAND_LANES;
        diagonal_widths[band] = diagonals;
        diagonal_steps += diagonals;
    }
    if (longest == 0) return;
    add_to_halves(found->listed_steps, listed_steps);
    add_to_halves(found->diagonal_steps, diagonal_steps);
    atomic_max_global(&found->longest, (uint)min(longest, (number_t)UINT_MAX));
    if (is_hopeless) atomic_max_global(&found->is_hopeless, 1);
}

DEVICE span_t span_from(GLOBAL const number_t* first_steps, index_t band) {
    const span_t span = {(uint)first_steps[band], (uint)first_steps[band + 1]};
    return span;
}

// A band shares the steps of its twin, unless `twins` is null. One task per band.
KERNEL void name_diagonals(LANE_PARAMETERS, GLOBAL const number_t* first_steps, GLOBAL span_t* spans,
                           GLOBAL diagonal_t* diagonals, GLOBAL const number_t* twins) {
    const lanes_t rows = BIND_LANES;
    FOR_EACH_TASK (band, (lanes + BAND_LANES - 1) / BAND_LANES) {
        spans[band] = span_from(first_steps, twins ? twins[band] : band);
        if (first_steps[band] == first_steps[band + 1]) continue;
        band_walk walk;
        begin_walk(&rows, band, &walk);
        look_ahead_in_all(&rows, band, &walk);
        ROLLED_FOR (number_t step = first_steps[band]; step < first_steps[band + 1]; ++step)
            diagonals[step] = next_diagonal(&rows, band, &walk);
    }
}

// A lane's entries lie as far apart as its team has members, and its row is its owner. Without those two it
// is a whole row. One task per lane, padding included.
KERNEL void list_columns(LANE_PARAMETERS, GLOBAL const number_t* first_steps, GLOBAL span_t* spans,
                         GLOBAL column_t* columns, GLOBAL const ushort* team_sizes,
                         GLOBAL const number_t* owners) {
    FOR_EACH_TASK (lane, (lanes + BAND_LANES - 1) / BAND_LANES * BAND_LANES) {
        const span_t span = span_from(first_steps, lane / BAND_LANES);
        if (lane % BAND_LANES == 0) spans[lane / BAND_LANES] = span;
        GLOBAL column_t* own = columns + (index_t)span.begin * BAND_LANES + lane % BAND_LANES;
        index_t k = 0;
        if (lane < lanes) {
            const number_t origin = !is_relative ? 0 : owners ? owners[lane] : lane;
            const number_t first = firsts[lane];
            const number_t stride = team_sizes ? team_sizes[lane] : 1;
            ROLLED_FOR (const number_t count = counts[lane]; k < count; ++k)
                own[k * BAND_LANES] = origin + given[first + k * stride];
        }
        ROLLED_FOR (; k < span.end - span.begin; ++k)
            own[k * BAND_LANES] = NO_COLUMN;
    }
}
