// Folds each chunk into one total. One thread per chunk.
// Needs: an operator and a source.
#include "thread/chunk.cl"

KERNEL void reduce_chunks(index_t n, GLOBAL acc_t* totals, index_t chunk_items, OPERANDS) {
    const operands io = BIND_OPERANDS;
    acc_t through_stretch[STRETCHES];
    totals[block_index()] = fold_chunk(&io, nth_chunk(block_index(), chunk_items, n), through_stretch);
}
