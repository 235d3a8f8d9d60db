// The source whose items are (1 if a run starts here, value). value_source.cl says what a source gives.
// Needs: acc_t, key_t, value_t, load_key(), load_value(), equal_keys(); and, for the partition's first item,
//        load_follows_keys() and load_key_before(), the last key of the partitions before.
#include "thread/run_starts.cl"
#include "thread/vector_sums.cl"

typedef struct {
    key_t key_before;
    key_t keys[PACK];
    value_t values[PACK];
    uint starts; // bit k: item k starts a run
} pack_t;

DEVICE bool starts_partition(tile_t tile, uint place) {
    return place == 0 && tile.first == 0;
}

DEVICE void load_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    const index_t first = pack_start(tile, place);
    load_key_pack(io, first, pack->keys);
    load_value_pack(io, first, pack->values);
    pack->key_before = load_key(io, starts_partition(tile, place) ? 0 : first - 1);
}

DEVICE void load_partial_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    FOR_EACH_IN_PACK (k) {
        pack->keys[k] = load_key(io, clamped_index(tile, place, k));
        pack->values[k] = load_value(io, clamped_index(tile, place, k));
    }
    const index_t first = clamped_index(tile, place, 0);
    pack->key_before = load_key(io, first - (first > 0));
}

DEVICE void settle_pack(const operands* io, tile_t tile, uint place, uint live, pack_t* pack) {
    const bool is_first = starts_partition(tile, place);
    if (is_first) pack->key_before = load_key_before(io, 0);
    const bool starts_first =
        (is_first && !load_follows_keys(io, 0)) || !equal_keys(pack->key_before, pack->keys[0]);
    pack->starts = later_starts(pack->keys, live) | starts_first;
}

DEVICE acc_t item_of(const pack_t* pack, uint k) {
    acc_t item;
    item.runs = pack->starts >> k & 1;
    item.value = pack->values[k];
    return item;
}

#if VECTOR_SUMS
DEVICE acc_t sum_items(const pack_t* pack, bool has_carry, acc_t carry, acc_t* through) {
    value_t sums[PACK];
    acc_t last;
    last.value = sum_pack(pack->values, pack->starts, has_carry ? carry.value : NOTHING, sums);
    last.runs = has_carry ? carry.runs : 0;
    FOR_EACH_IN_PACK (k) {
        through[k].runs = last.runs + popcount(pack->starts << (31 - k));
        through[k].value = sums[k];
    }
    last.runs += popcount(pack->starts);
    return last;
}
#endif
