// The source whose items are (1 if a run starts here, value). value_source.cl says what a source gives.
// Needs: acc_t, value_t, load_value(), and what run_keys.cl does.
#include "parts/run_keys.cl"
#include "parts/vector_sums.cl"

typedef struct {
    run_keys_t keys;
    value_t values[PACK];
    uint starts; // bit k: item k starts a run
} pack_t;

DEVICE void load_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    load_run_keys(io, tile, place, &pack->keys);
    load_value_pack(io, pack_start(tile, place), pack->values);
}

DEVICE void load_partial_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    load_partial_run_keys(io, tile, place, &pack->keys);
    FOR_EACH_IN_PACK (k)
        pack->values[k] = load_value(io, clamped_index(tile, place, k));
}

DEVICE void settle_pack(const operands* io, tile_t tile, uint place, uint live, pack_t* pack) {
    pack->starts = find_starts(io, tile, place, live, &pack->keys);
}

DEVICE acc_t item_of(const pack_t* pack, uint k) {
    acc_t item;
    item.runs = pack->starts >> k & 1;
    item.value = pack->values[k];
    return item;
}

#if VECTOR_SUMS
// No sink on a CPU reads the runs of `through`.
DEVICE acc_t sum_items(const operands* io, const pack_t* pack, bool has_carry, acc_t carry, acc_t* through) {
    value_t sums[PACK];
    acc_t last;
    last.value = sum_pack(pack->values, pack->starts, has_carry ? carry.value : NOTHING, sums);
    last.runs = has_carry ? carry.runs : 0;
    UNROLLED_FOR (uint k = 0; k < PACK; ++k)
        through[k].value = sums[k];
    last.runs += popcount(pack->starts);
    return last;
}
#endif
