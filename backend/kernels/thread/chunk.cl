// A chunk is the tile of a block with one thread. It is folded in stretches, which bounds the rounding of
// floats.
#include "thread/scan_items.cl"

#define PREFETCH_PACKS 64 // one stream of loads alone does not keep a core's memory requests full
#define STRETCH_PACKS 32

#define STRETCHES ((ROWS + STRETCH_PACKS - 1) / STRETCH_PACKS)

// The fold through a whole pack. Only its last step waits for the carry.
DEVICE acc_t add_pack(const operands* io, carry_t carry, const pack_t* pack) {
    acc_t through[PACK];
    return VECTOR_SUMS ? scan_items(io, pack, PACK, carry, through)
                       : after(io, carry, fold_pack(io, pack, PACK));
}

// Folds the whole packs [begin, end), of which there is at least one.
DEVICE acc_t fold_whole_packs(const operands* io, tile_t chunk, uint begin, uint end) {
    pack_t pack;
    fetch_pack(io, chunk, begin, PACK, &pack);
#if COMMUTES
    // One fold per place in the pack: a loop that the compiler turns into vector instructions.
    acc_t lanes[PACK];
    FOR_EACH_IN_PACK (k)
        lanes[k] = pack.values[k];
    for (uint place = begin + 1; place < end; ++place) {
        prefetch_inputs(io, pack_start(chunk, place + PREFETCH_PACKS), PACK);
        fetch_pack(io, chunk, place, PACK, &pack);
        FOR_EACH_IN_PACK (k)
            lanes[k] = combine(io, lanes[k], pack.values[k]);
    }
    UNROLLED_FOR (uint width = PACK / 2; width > 0; width /= 2)
        LANEWISE_FOR (uint k = 0; k < width; ++k)
            lanes[k] = combine(io, lanes[k], lanes[k + width]);
    return lanes[0];
#else
    acc_t total = add_pack(io, no_carry(), &pack);
    for (uint place = begin + 1; place < end; ++place) {
        fetch_pack(io, chunk, place, PACK, &pack);
        total = add_pack(io, carry_of(total), &pack);
    }
    return total;
#endif
}

DEVICE uint whole_packs(tile_t chunk) {
    return chunk.count / PACK;
}

// Returns the chunk's total, and gives the fold through each stretch of its whole packs.
DEVICE acc_t fold_chunk(const operands* io, tile_t chunk, acc_t* through_stretch) {
    carry_t total = no_carry();
    for (uint begin = 0; begin < whole_packs(chunk); begin += STRETCH_PACKS) {
        total = extend(io, total,
                       fold_whole_packs(io, chunk, begin, min(begin + STRETCH_PACKS, whole_packs(chunk))));
        through_stretch[begin / STRETCH_PACKS] = total.value;
    }
    if (chunk.count % PACK != 0) {
        pack_t pack;
        fetch_pack(io, chunk, whole_packs(chunk), chunk.count % PACK, &pack);
        total = extend(io, total, fold_pack(io, &pack, chunk.count % PACK));
    }
    return total.value;
}
