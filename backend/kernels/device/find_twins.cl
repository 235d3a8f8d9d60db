// Finds bands whose rows have the very same entries, as they may if rows follow patterns. Bands meet in a
// hash table, where the first of those that hash alike leads. One task per band. Needs: number_t.
#include "thread/tasks.cl"

#define TWIN_PARAMETERS                                                                        \
    index_t bands, index_t rows, GLOBAL const number_t *firsts, GLOBAL const number_t *counts, \
        GLOBAL uint *leaders

DEVICE index_t bucket_of(index_t band, index_t bands, index_t rows, GLOBAL const number_t* firsts) {
    ulong hash = 0;
    for (index_t row = band * BAND_LANES; row < min((band + 1) * BAND_LANES, rows); ++row)
        hash = (hash + firsts[row] + 1) * 0x9e3779b97f4a7c15ul;
    return (hash >> 24) % bands;
}

// `leaders` begins as zeros, and has an item for each band.
KERNEL void elect_leaders(TWIN_PARAMETERS) {
    FOR_EACH_TASK (band, bands)
        atomic_max_global(leaders + bucket_of(band, bands, rows, firsts), ~(uint)band);
}

// A band that equals its leader needs no steps of its own.
KERNEL void follow_leaders(TWIN_PARAMETERS, GLOBAL number_t* twins, GLOBAL number_t* widths) {
    FOR_EACH_TASK (band, bands) {
        const index_t leader = ~leaders[bucket_of(band, bands, rows, firsts)];
        bool is_twin = leader != band && (band + 1) * BAND_LANES <= rows;
        for (uint lane = 0; is_twin && lane < BAND_LANES; ++lane) {
            const index_t own = band * BAND_LANES + lane;
            const index_t other = leader * BAND_LANES + lane;
            is_twin = firsts[own] == firsts[other] && counts[own] == counts[other];
        }
        twins[band] = is_twin ? leader : band;
        if (is_twin) widths[band] = 0;
    }
}
