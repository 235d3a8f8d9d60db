// A chunk's two steps for a compacting sink: set the kept items aside with the fold since the chunk began,
// and emit them once its carry is known. The source is evaluated once.
// Needs: run_total_sink.cl; a carry that always exists.
#include "thread/chunk.cl"

#define CHUNK_MEMORY LARGE_SHARED // ordinary memory on a CPU, of a size that the device states

typedef struct {
    value_t before[TILE_ITEMS];
    payload_t payloads[TILE_ITEMS];
    acc_t total;
    bool keeps_first; // then before[0] is not set
} chunk_state;

// Every item is written, and one that is not kept is overwritten by the next: there is no branch to
// mispredict.
DEVICE acc_t set_aside(const operands* io, const pack_t* pack, uint live, carry_t carry,
                       IN_SHARED chunk_state* state) {
    acc_t through[PACK];
    scan_items(io, pack, live, carry, through);
    index_t position = carry.exists ? count_of(carry.value) : 0;
    UNROLLED_FOR (uint k = 0; k < PACK; ++k) {
        if (k >= live) continue;
        state->before[position] = k == 0 ? carry.value.value : through[k - 1].value;
        state->payloads[position] = payload_of(pack, k);
        position += count_of(item_of(pack, k));
    }
    acc_t last = through[live - 1];
    last.runs = position;
    return last;
}

DEVICE acc_t begin_chunk(const operands* io, tile_t chunk, IN_SHARED chunk_state* state) {
    pack_t pack;
    carry_t running = no_carry();
    for (uint place = 0; place < whole_packs(chunk); ++place) {
        fetch_pack(io, chunk, place, PACK, &pack);
        if (place == 0) state->keeps_first = count_of(item_of(&pack, 0)) != 0;
        running.value =
            keeps_any(&pack) ? set_aside(io, &pack, PACK, running, state) : add_pack(io, running, &pack);
        running.exists = 1;
    }
    if (chunk.count % PACK != 0) {
        fetch_pack(io, chunk, whole_packs(chunk), chunk.count % PACK, &pack);
        if (!running.exists) state->keeps_first = count_of(item_of(&pack, 0)) != 0;
        running.value = set_aside(io, &pack, chunk.count % PACK, running, state);
    }
    state->total = running.value;
    return running.value;
}

DEVICE void finish_chunk(const operands* io, tile_t chunk, index_t n, index_t ahead,
                         IN_SHARED const chunk_state* state, carry_t carry) {
    const uint kept = count_of(state->total);
    acc_t before;
    before.runs = 0;
    before.value = state->before[0];
    if (kept > 0)
        emit(io, state->keeps_first ? carry.value : combine(io, carry.value, before), state->payloads[0]);
    for (uint i = 1; i < kept; ++i) {
        before.runs = carry.value.runs + i;
        before.value = state->before[i];
        emit(io, before, state->payloads[i]);
    }
    if (chunk.first + chunk.count == n) emit_end(io, combine(io, carry.value, state->total));
}
