// A chunk's two steps for a compacting sink: set the kept items aside with the fold since the chunk began, and
// emit them once its carry is known. The source is evaluated once.
// Needs: a compacting sink (run_total_sink.cl); a carry that always exists.
#include "thread/chunk.cl"

#define CHUNK_MEMORY SHARED // ordinary memory on a CPU, of a size that the device states

typedef struct {
    acc_t before[TILE_ITEMS];
    payload_t payloads[TILE_ITEMS];
    acc_t total;
    bool keeps_first; // then before[0] is not set
} chunk_state;

// Every item is written, and one that is not kept is overwritten by the next: there is no branch to mispredict.
DEVICE acc_t set_aside(const pack_t* pack, uint first, uint live, acc_t running, IN_SHARED chunk_state* state) {
    FOR_EACH_IN_PACK(k) {
        if (k < first || k >= live) continue;
        state->before[rank_of(running)] = running;
        state->payloads[rank_of(running)] = payload_of(pack, k);
        running = combine(running, item_of(pack, k));
    }
    return running;
}

DEVICE acc_t begin_chunk(const operands* io, tile_t chunk, IN_SHARED chunk_state* state) {
    pack_t pack;
    fetch_pack(io, chunk, 0, live_items(chunk, 0), &pack);
    state->keeps_first = rank_of(item_of(&pack, 0)) != 0;
    state->payloads[0] = payload_of(&pack, 0);
    acc_t running = set_aside(&pack, 1, live_items(chunk, 0), item_of(&pack, 0), state);

    for (uint place = 1; place < whole_packs(chunk); ++place) {
        fetch_pack(io, chunk, place, PACK, &pack);
        if (keeps_any(&pack)) running = set_aside(&pack, 0, PACK, running, state);
        else running = combine(running, fold_pack(&pack, PACK));
    }
    if (chunk.count > PACK && chunk.count % PACK != 0) {
        fetch_pack(io, chunk, whole_packs(chunk), chunk.count % PACK, &pack);
        running = set_aside(&pack, 0, chunk.count % PACK, running, state);
    }
    state->total = running;
    return running;
}

DEVICE void finish_chunk(const operands* io, tile_t chunk, index_t n, index_t ahead, IN_SHARED const chunk_state* state, carry_t carry) {
    const uint kept = rank_of(state->total);
    if (state->keeps_first) emit(io, carry.value, state->payloads[0]);
    for (uint i = state->keeps_first; i < kept; ++i)
        emit(io, combine(carry.value, state->before[i]), state->payloads[i]);
    if (chunk.first + chunk.count == n) emit_end(io, combine(carry.value, state->total));
}
