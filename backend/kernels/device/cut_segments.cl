// Cuts the merge path into tiles, and checks the offsets meanwhile. The first blocks find one cut per thread;
// those after them, if any, check a tile of offsets each. Whatever the offsets hold, the search ends and
// stays within them.
// Needs: load_offset().
#include "thread/offset_check.cl"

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

// A segment that ends before it begins counts as longer than any other.
DEVICE index_t length_between(offset_t begin, offset_t end) {
    return begin <= end ? (index_t)end - (index_t)begin : ~(index_t)0;
}

// Of the PACK segments from `first` on, as far as they exist.
DEVICE index_t longest_in_pack(const operands* io, index_t first, index_t segments) {
    index_t longest = 0;
    if (first + PACK <= segments) {
        offset_t offsets[PACK + 1];
        load_offset_pack(io, first, offsets);
        offsets[PACK] = load_offset(io, first + PACK);
        FOR_EACH_IN_PACK (k)
            longest = max(longest, length_between(offsets[k], offsets[k + 1]));
    } else {
        ROLLED_FOR (index_t s = first; s < segments; ++s)
            longest = max(longest, length_between(load_offset(io, s), load_offset(io, s + 1)));
    }
    return longest;
}

KERNEL void cut_segments(index_t n, index_t segments, GLOBAL index_t* cuts, GLOBAL findings_t* found,
                         GLOBAL findings_t* notice, uint tiles, uint tile_steps, index_t longest_short,
                         OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    const uint cutting_blocks = tiles / THREADS + 1;

    if (block_index() < cutting_blocks) {
        const uint cut = block_index() * THREADS + thread_index();
        if (cut <= tiles)
            cuts[cut] = ends_before(&io, min((index_t)cut * tile_steps, n + segments), n, segments);
    } else {
        const index_t first = (index_t)(block_index() - cutting_blocks) * TILE_ITEMS + thread_index() * PACK;
        index_t longest = 0;
        ROLLED_FOR (uint row = 0; row < ROWS; ++row)
            longest = max(longest, longest_in_pack(&io, first + row * THREADS * PACK, segments));

        const bool misses_an_end =
            first == 0 && (load_offset(&io, 0) != 0 || (index_t)load_offset(&io, segments) != n);
        if (misses_an_end || longest > n) found->refused = notice->refused = 1;
        if (longest > longest_short) found->has_long_segment = notice->has_long_segment = 1;
    }
}
