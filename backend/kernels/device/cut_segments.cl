// Cuts the merge path into tiles, and checks the offsets meanwhile. The first blocks find one cut per thread;
// those after them, if any, check a tile of offsets each. Whatever the offsets hold, the search ends and stays
// within them.
// Needs: load_offset().
#define WAYS 4 // a step of the search waits for memory, so it makes several probes at once

// How many segments end within the first `step` steps. The end of segment s is step offset[s + 1] + s.
DEVICE index_t ends_before(const operands* io, index_t step, index_t n, index_t segments) {
    index_t low = step > n ? step - n : 0;
    index_t high = min(step, segments);
    while (low < high) {
        const index_t first = low;
        const index_t size = high - low;
        UNROLLED_FOR (uint way = 1; way < WAYS; ++way) {
            const index_t probe = first + size * way / WAYS;
            const bool has_ended = (index_t)load_offset(io, probe + 1) + probe < step;
            low = has_ended ? probe + 1 : low;
            high = has_ended ? high : min(high, probe);
        }
    }
    return low;
}

// Whether none of the PACK segments from `first` on, as far as they exist, ends before it begins.
DEVICE bool ascend(const operands* io, index_t first, index_t segments) {
    uint descents = 0;
    if (first + PACK <= segments) {
        offset_t offsets[PACK + 1];
        load_offset_pack(io, first, offsets);
        offsets[PACK] = load_offset(io, first + PACK);
        FOR_EACH_IN_PACK (k)
            descents += offsets[k] > offsets[k + 1];
    } else {
        ROLLED_FOR (index_t s = first; s < segments; ++s)
            descents += load_offset(io, s) > load_offset(io, s + 1);
    }
    return descents == 0;
}

KERNEL void cut_segments(index_t n, index_t segments, GLOBAL index_t* cuts, GLOBAL uint* refused, uint tiles,
                         uint tile_steps, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const uint cutting_blocks = tiles / THREADS + 1;

    if (block_index() < cutting_blocks) {
        const uint cut = block_index() * THREADS + thread_index();
        if (cut <= tiles) cuts[cut] = ends_before(&io, min((index_t)cut * tile_steps, n + segments), n, segments);
    } else {
        const index_t first = (index_t)(block_index() - cutting_blocks) * TILE_ITEMS + thread_index() * PACK;
        bool is_valid = first > 0 || (load_offset(&io, 0) == 0 && (index_t)load_offset(&io, segments) == n);
        ROLLED_FOR (uint row = 0; row < ROWS; ++row)
            is_valid &= ascend(&io, first + row * THREADS * PACK, segments);
        if (!is_valid) *refused = 1;
    }
}
