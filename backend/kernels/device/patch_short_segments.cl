// Patches the segments that span tiles, unless one is long. One thread per tile walks back to the tail in
// which the tile's first segment starts.
// Needs: load_head(), load_tail(), load_first_tail(), and what patch_segment.cl needs.
#include "parts/patch_segment.cl"
#include "thread/offset_check.cl"

DEVICE acc_t tail_before(const operands* io, uint tile) {
    if (tile == 0) return load_first_tail(io, 0);
    return load_tail(io, tile - 1);
}

KERNEL void patch_short_segments(uint tiles, GLOBAL const findings_t* found, OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    uint tile = block_index() * THREADS + thread_index();
    if (tile >= tiles) return;

    const head_t head = load_head(&io, tile);
    acc_t before = tail_before(&io, tile);
    if ((found->refused | found->has_long_segment | !head.ends_segment) != 0) return;
    while (before.runs == 0)
        before = combine(&io, tail_before(&io, --tile), before);
    patch_segment(&io, head, before);
}
