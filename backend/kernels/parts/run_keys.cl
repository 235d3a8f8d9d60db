// The keys of a pack, and where runs start among them.
// Needs: key_t, load_key(), equal_keys(); and, for the partition's first item, IS_SPLIT, load_follows_keys()
//        and load_key_before(), the address of the last key of the partitions before. IS_SPLIT spares a lone
//        partition the registers that this takes.
#include "parts/run_starts.cl"

typedef struct {
    key_t before;
    key_t own[PACK];
} run_keys_t;

DEVICE bool starts_partition(tile_t tile, uint place) {
    return place == 0 && tile.first == 0;
}

DEVICE void load_run_keys(const operands* io, tile_t tile, uint place, run_keys_t* keys) {
    const index_t first = pack_start(tile, place);
    load_key_pack(io, first, keys->own);
    keys->before = load_key(io, starts_partition(tile, place) ? 0 : first - 1);
}

DEVICE void load_partial_run_keys(const operands* io, tile_t tile, uint place, run_keys_t* keys) {
    FOR_EACH_IN_PACK (k)
        keys->own[k] = load_key(io, clamped_index(tile, place, k));
    const index_t first = clamped_index(tile, place, 0);
    keys->before = load_key(io, first - (first > 0));
}

// Bit k of the result says that item k starts a run.
DEVICE uint find_starts(const operands* io, tile_t tile, uint place, uint live, run_keys_t* keys) {
    const bool is_first = starts_partition(tile, place);
    const bool follows_keys = IS_SPLIT && load_follows_keys(io, 0);
    if (is_first && follows_keys) keys->before = *load_key_before(io, 0);
    const bool starts_first = (is_first && !follows_keys) || !equal_keys(io, keys->before, keys->own[0]);
    return later_starts(io, keys->own, live) | starts_first;
}
