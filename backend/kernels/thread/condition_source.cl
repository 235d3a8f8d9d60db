// The source that keeps the items for which a condition is not zero. value_source.cl says what a source
// gives. Needs: acc_t, payload_t, condition_t, load_payload(), load_condition().
#define VECTOR_SUMS 0

typedef struct {
    payload_t payloads[PACK];
    condition_t conditions[PACK];
    uint kept;
} pack_t;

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
    uint kept = 0;
    FOR_EACH_IN_PACK (k)
        kept |= (uint)(pack->conditions[k] != 0) << k;
    pack->kept = kept & ~0u >> (32 - live);
}

DEVICE acc_t item_of(const pack_t* pack, uint k) {
    return pack->kept >> k & 1;
}

DEVICE payload_t payload_of(const pack_t* pack, uint k) {
    return pack->payloads[k];
}
