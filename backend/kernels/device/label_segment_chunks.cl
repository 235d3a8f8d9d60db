// Labels the items of each chunk of the merge path with their segments. One thread per chunk.
// Needs: what label_sink.cl needs.
#include "parts/label_sink.cl"

KERNEL void label_segment_chunks(SEGMENT_PARAMETERS, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const segment_tile_t chunk = OWN_SEGMENT_TILE;

    index_t i = chunk.window.first + chunk.lead;
    for (uint number = 0; number <= chunk.ends; ++number) {
        const index_t end = chunk.window.first + piece_end(&io, chunk, number);
        for (; i < end; ++i)
            label_item(&io, i, chunk.first_segment + number);
    }
}
