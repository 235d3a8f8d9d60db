// The source that keeps the items for which a condition is not zero. value_source.cl says what a source
// gives.
// Needs: acc_t, payload_t, condition_t, load_payload(), load_condition().
#define VECTOR_SUMS 0

typedef struct {
    payload_t payloads[PACK];
    condition_t conditions[PACK];
    uint kept;
} pack_t;

// Bit k of the result says that conditions[k] is not zero.
DEVICE uint nonzero_bits(const condition_t* conditions) {
#if ON_HOST && PACK % 8 == 0
    typedef condition_t eight_conditions_t __attribute__((ext_vector_type(8)));
    int8 bits = 0;
    UNROLLED_FOR (uint first = 0; first < PACK; first += 8) {
        eight_conditions_t these;
        UNROLLED_FOR (uint k = 0; k < 8; ++k)
            these[k] = conditions[first + k];
        bits |= convert_int8(these != (condition_t)0) & (int8)(1, 2, 4, 8, 16, 32, 64, 128) << first;
    }
    const int4 fours = bits.lo | bits.hi;
    const int2 twos = fours.lo | fours.hi;
    return twos.x | twos.y;
#else
    uint bits = 0;
    FOR_EACH_IN_PACK (k)
        bits |= (uint)(conditions[k] != 0) << k;
    return bits;
#endif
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
