// A chunk's two steps for a sink that has one result per item: fold it, which also brings it into the cache,
// and scan it from there once its carry is known.
#include "thread/chunk.cl"
#include "thread/store_pack.cl"

#define CHUNK_MEMORY(type, name) type name // the state is small enough to be private

typedef struct {
    acc_t through_stretch[STRETCHES];
} chunk_state;

DEVICE acc_t begin_chunk(const operands* io, tile_t chunk, chunk_state* state) {
    return fold_chunk(io, chunk, state->through_stretch);
}

// Meanwhile it prefetches the chunk at `ahead`, so that memory is read and written at the same time.
DEVICE void finish_chunk(const operands* io, tile_t chunk, index_t n, index_t ahead, const chunk_state* state,
                         carry_t carry) {
    pack_t pack;
    carry_t running = carry;
    for (uint begin = 0; begin < whole_packs(chunk); begin += STRETCH_PACKS) {
        for (uint place = begin; place < min(begin + STRETCH_PACKS, whole_packs(chunk)); ++place) {
            prefetch_inputs(io, ahead + place * PACK, PACK);
            fetch_pack(io, chunk, place, PACK, &pack);
            running.value = store_pack(io, pack_start(chunk, place), PACK, &pack, running);
            running.exists = 1;
        }
        running = extend(io, carry, state->through_stretch[begin / STRETCH_PACKS]);
    }
    if (chunk.count % PACK != 0) {
        fetch_pack(io, chunk, whole_packs(chunk), chunk.count % PACK, &pack);
        store_pack(io, pack_start(chunk, whole_packs(chunk)), chunk.count % PACK, &pack, running);
    }
}
