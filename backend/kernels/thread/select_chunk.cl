// A chunk's two steps for a sink that selects: line its items up, and write them once its carry is known. The
// source is evaluated once.
// Needs: select_sink.cl; a carry that always exists.
#include "thread/chunk.cl"

#define CHUNK_MEMORY LARGE_SHARED // ordinary memory on a CPU, of a size that the device states

typedef struct {
    line_t line;
    uint kept;
} chunk_state;

// Returns the number of items that the pack keeps.
DEVICE uint select_pack(const operands* io, tile_t chunk, uint place, uint live, uint position,
                        IN_SHARED line_t* line) {
    pack_t pack;
    fetch_pack(io, chunk, place, live, &pack);
    if (APPENDS_REJECTED || pack.kept != 0) line_up(io, &pack, place, live, position, line);
    return popcount(pack.kept);
}

DEVICE acc_t begin_chunk(const operands* io, tile_t chunk, IN_SHARED chunk_state* state) {
    uint kept = 0;
    for (uint place = 0; place < whole_packs(chunk); ++place) {
        prefetch_inputs(io, pack_start(chunk, place + PREFETCH_PACKS), PACK);
        kept += select_pack(io, chunk, place, PACK, kept, &state->line);
    }
    if (chunk.count % PACK != 0)
        kept += select_pack(io, chunk, whole_packs(chunk), chunk.count % PACK, kept, &state->line);
    state->kept = kept;
    return kept;
}

DEVICE void finish_chunk(const operands* io, tile_t chunk, index_t n, index_t ahead,
                         IN_SHARED const chunk_state* state, carry_t carry) {
    emit_line(io, chunk, n, carry.value, state->kept, &state->line);
}
