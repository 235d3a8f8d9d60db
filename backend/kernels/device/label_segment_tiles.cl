// Labels the items of each tile of the merge path with their segments. One block per tile. The ends of the
// pieces go to shared memory, where each pack searches for its first item, and walks on from there.
// Needs: what label_sink.cl needs.
#include "parts/label_sink.cl"

// The piece that holds a position of the tile. It is among [low, high], and most often one of the first two.
DEVICE uint piece_at(uint position, uint low, uint high, IN_SHARED const ushort* ends) {
    low += ends[low] <= position;
    if (ends[low] > position) return low;
    while (low < high) {
        const uint middle = (low + high) / 2;
        if (ends[middle] <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

KERNEL void label_segment_tiles(SEGMENT_PARAMETERS, OPERANDS) {
    await_earlier_kernels();
    SHARED ushort ends[TILE_ITEMS];
    const operands io = BIND_OPERANDS;
    const segment_tile_t tile = OWN_SEGMENT_TILE;
    const uint packs = has_items(tile) ? live_packs(tile.window) : 0;

    if (has_items(tile))
        for (uint number = thread_index(); number <= tile.ends; number += THREADS)
            ends[number] = piece_end(&io, tile, number);
    block_barrier();

    uint piece = 0;
    ROLLED_FOR (uint place = thread_index(); place < packs; place += THREADS) {
        const uint begin = max(place * PACK, tile.lead);
        const uint end = min(place * PACK + PACK, tile.window.count);
        if (begin + PACK == end) {
            index_t owners[PACK];
            FOR_EACH_IN_PACK (k) {
                piece = piece_at(begin + k, piece, tile.ends, ends);
                owners[k] = tile.first_segment + piece;
            }
            label_pack(&io, tile.window.first + begin, owners);
        } else {
            ROLLED_FOR (uint position = begin; position < end; ++position) {
                piece = piece_at(position, piece, tile.ends, ends);
                label_item(&io, tile.window.first + position, tile.first_segment + piece);
            }
        }
    }
}
