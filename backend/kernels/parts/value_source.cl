// The source whose items are the values of an expression.
// Needs: acc_t, value_t, load_value().
//
// Every source gives:
//   pack_t               what a thread holds of a pack
//   load_pack            fills it from a whole pack
//   load_partial_pack    fills it from one that may reach beyond the tile
//   settle_pack          does the work that needs the loads to have arrived; kept apart so that a thread can
//                        start all its loads first
//   item_of              the pack's k-th item, for the operator
//   sum_items            what scan_items does, if VECTOR_SUMS
#include "parts/vector_sums.cl"

typedef struct {
    acc_t values[PACK];
} pack_t;

DEVICE void load_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    load_value_pack(io, pack_start(tile, place), pack->values);
}

DEVICE void load_partial_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    FOR_EACH_IN_PACK (k)
        pack->values[k] = load_value(io, clamped_index(tile, place, k));
}

DEVICE void settle_pack(const operands* io, tile_t tile, uint place, uint live, pack_t* pack) {}

DEVICE acc_t item_of(const pack_t* pack, uint k) {
    return pack->values[k];
}

#if VECTOR_SUMS
DEVICE acc_t sum_items(const operands* io, const pack_t* pack, bool has_carry, acc_t carry, acc_t* through) {
    return sum_pack(pack->values, 0, has_carry ? carry : NOTHING, through);
}
#endif
