// The source that keeps the items for which a condition is not zero. value_source.cl says what a source
// gives.
// Needs: acc_t, payload_t, condition_t, load_payload(), load_condition().
#include "thread/eights.cl"

#define VECTOR_SUMS 0

typedef struct {
    payload_t payloads[PACK];
    condition_t conditions[PACK];
    uint kept;
} pack_t;

// Bit k of the result says that conditions[k] is not zero.
DEVICE uint nonzero_bits(const condition_t* conditions) {
    uint bits = 0;
#if ON_HOST && PACK % 8 == 0
    DEFINE_LOOSE_EIGHT(eight_t, condition_t);
    UNROLLED_FOR (uint first = 0; first < PACK; first += 8)
        bits |= BITS_OF_LANES(*(const eight_t*)(conditions + first) != EIGHT_TIMES(eight_t, 0)) << first;
#else
    FOR_EACH_IN_PACK (k)
        bits |= (uint)(conditions[k] != 0) << k;
#endif
    return bits;
}

DEVICE void load_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    load_payload_pack(io, pack_start(tile, place), pack->payloads);
    load_condition_pack(io, pack_start(tile, place), pack->conditions);
}

DEVICE void load_partial_pack(const operands* io, tile_t tile, uint place, pack_t* pack) {
    FOR_EACH_IN_PACK (k) {
        pack->payloads[k] = load_payload(io, clamped_index(tile, place, k));
        pack->conditions[k] = load_condition(io, clamped_index(tile, place, k));
    }
}

DEVICE void settle_pack(const operands* io, tile_t tile, uint place, uint live, pack_t* pack) {
    pack->kept = nonzero_bits(pack->conditions) & ~0u >> (32 - live);
}

DEVICE acc_t item_of(const pack_t* pack, uint k) {
    return pack->kept >> k & 1;
}

DEVICE payload_t payload_of(const pack_t* pack, uint k) {
    return pack->payloads[k];
}
