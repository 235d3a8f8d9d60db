// A chunk's two steps for a compacting sink: set the kept items aside with the fold since the chunk began,
// and emit them once its carry is known. The source is evaluated once.
// Needs: a compacting sink (run_total_sink.cl); a carry that always exists.
#include "thread/chunk.cl"

#define CHUNK_MEMORY SHARED // ordinary memory on a CPU, of a size that the device states

typedef struct {
    acc_t before[TILE_ITEMS];
    payload_t payloads[TILE_ITEMS];
    acc_t total;
    bool keeps_first; // then before[0] is not set
} chunk_state;

// Every item is written, and one that is not kept is overwritten by the next: there is no branch to
// mispredict.
DEVICE acc_t set_aside(const pack_t* pack, uint live, carry_t carry, IN_SHARED chunk_state* state) {
    acc_t through[PACK];
    scan_items(pack, live, carry, through);
    uint position = carry.exists ? rank_of(carry.value) : 0;
    FOR_EACH_IN_PACK (k) {
        if (k >= live) continue;
        state->before[position] = k == 0 ? carry.value : through[k - 1];
        state->payloads[position] = payload_of(pack, k);
        position = rank_of(through[k]);
    }
    return through[live - 1];
}

DEVICE acc_t begin_chunk(const operands* io, tile_t chunk, IN_SHARED chunk_state* state) {
    pack_t pack;
    carry_t running = no_carry();
    for (uint place = 0; place < whole_packs(chunk); ++place) {
        fetch_pack(io, chunk, place, PACK, &pack);
        if (place == 0) state->keeps_first = rank_of(item_of(&pack, 0)) != 0;
        running.value = keeps_any(&pack) ? set_aside(&pack, PACK, running, state) : add_pack(running, &pack);
        running.exists = 1;
    }
    if (chunk.count % PACK != 0) {
        fetch_pack(io, chunk, whole_packs(chunk), chunk.count % PACK, &pack);
        if (!running.exists) state->keeps_first = rank_of(item_of(&pack, 0)) != 0;
        running.value = set_aside(&pack, chunk.count % PACK, running, state);
    }
    state->total = running.value;
    return running.value;
}

DEVICE void finish_chunk(const operands* io, tile_t chunk, index_t n, index_t ahead,
                         IN_SHARED const chunk_state* state, carry_t carry) {
    const uint kept = rank_of(state->total);
    if (state->keeps_first) emit(io, carry.value, state->payloads[0]);
    for (uint i = state->keeps_first; i < kept; ++i)
        emit(io, combine(carry.value, state->before[i]), state->payloads[i]);
    if (chunk.first + chunk.count == n) emit_end(io, combine(carry.value, state->total));
}
