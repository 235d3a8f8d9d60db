// Sorts each chunk, stably, by merging runs of 1, 2, 4... items in the cache. The output may be the input.
// Needs: the records' hooks; comes_before(); what thread/first_run.cl does.
#include "thread/first_run.cl"
#include "thread/merge_in_chunk.cl"

KERNEL void sort_chunks(index_t n, OPERANDS) {
    LARGE_SHARED(two_sides, sides);
    const operands io = BIND_OPERANDS;
    const tile_t chunk = first_run(&io, n);

    for (index_t i = 0; i < chunk.count; ++i)
        sides[0][i] = LOAD_RECORD(load, &io, chunk.first + i);
    uint side = 0;
    for (uint width = 1; width < chunk.count; width *= 2, side = !side)
        for (uint begin = 0; begin < chunk.count; begin += 2 * width)
            merge_records(&io, sides[side], begin, min(begin + width, chunk.count),
                          min(begin + 2 * width, chunk.count), sides[!side]);
    store_records(&io, chunk.first, sides[side], chunk.count);
}
