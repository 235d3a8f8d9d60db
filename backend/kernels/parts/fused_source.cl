// The source of a fold that does more in its one pass. If STORES, it also assigns to vectors. If IS_FED, its
// expressions have an operand that other code makes on the way, such as a sparse product.
// value_source.cl says what a source gives.
//
// Needs: acc_t; stored_t and store_target() if STORES; load_value() and load_stored(), or if IS_FED
// value_of(),
//        stored_of() and what algorithms/each/deferred.hpp lists.
#define VECTOR_SUMS 0

typedef struct {
    acc_t values[PACK];
#if STORES
    stored_t stored[PACK];
#endif
} pack_t;

// It touches no other items, since their own threads may be storing them.
DEVICE void load_live_items(const operands* io, index_t first, uint live, pack_t* pack) {
#if IS_FED
    fed_t fed[PACK];
    feed_pack(io, first, fed);
#define VALUE(name, k) name##_of(io, first + k, fed[k])
#else
#define VALUE(name, k) load_##name(io, first + k)
#endif
    FOR_EACH_IN_PACK (k) {
        if (k < live) pack->values[k] = VALUE(value, k);
#if STORES
        if (k < live) pack->stored[k] = VALUE(stored, k);
#endif
    }
}

DEVICE void load_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
#if IS_FED
    load_live_items(io, pack_start(tile, place), PACK, pack);
#else
    load_value_pack(io, pack_start(tile, place), pack->values);
    load_stored_pack(io, pack_start(tile, place), pack->stored);
#endif
}

DEVICE void load_partial_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    const uint live = live_items(tile, place);
    if (live > 0) load_live_items(io, pack_start(tile, place), live, pack);
}

DEVICE void settle_pack(const operands* io, tile_t tile, uint place, uint live, pack_t* pack) {
#if STORES
    if (live == PACK)
        store_target_pack(io, pack_start(tile, place), pack->stored);
    else
        FOR_EACH_IN_PACK (k)
            if (k < live) store_target(io, pack_start(tile, place) + k, pack->stored[k]);
#endif
}

DEVICE acc_t item_of(const pack_t* pack, uint k) {
    return pack->values[k];
}
