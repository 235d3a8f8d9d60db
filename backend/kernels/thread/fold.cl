// Folds the packs of a source.
// Needs: an operator and a source; STARTS_FROM_ZERO; load_init() if HAS_INIT.
#include "thread/carry.cl"

// What comes before a partition: init, then the summaries of the partitions before it.
DEVICE carry_t initial_carry(const operands* io, GLOBAL const acc_t* summaries, uint count) {
    carry_t carry = no_carry();
    carry.exists = STARTS_FROM_ZERO;
#if HAS_INIT
    carry = carry_of(load_init(io, 0));
#endif
    ROLLED_FOR (uint i = 0; i < count; ++i)
        carry = extend(io, carry, summaries[i]);
    return carry;
}

// Loads and settles the pack at `place`, which has `live` items.
DEVICE void fetch_pack(const operands* io, tile_t tile, uint place, uint live, pack_t* pack) {
    if (live == PACK)
        load_pack(io, tile, place, pack);
    else
        load_partial_pack(io, tile, place, pack);
    settle_pack(io, tile, place, live, pack);
}

// The pack has at least one live item.
DEVICE acc_t fold_pack(const operands* io, const pack_t* pack, uint live) {
    acc_t total = item_of(pack, 0);
    UNROLLED_FOR (uint k = 1; k < PACK; ++k)
        if (k < live) total = combine(io, total, item_of(pack, k));
    return total;
}
