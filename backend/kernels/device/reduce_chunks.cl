// Folds each chunk into one total. One thread per chunk.
// Needs: an operator and a source.
#include "thread/chunk.cl"

KERNEL void reduce_chunks(index_t n, GLOBAL acc_t* totals, OPERANDS) {
    const operands io = BIND_OPERANDS;
    acc_t through_stretch[STRETCHES];
    totals[block_index()] = fold_chunk(&io, nth_tile(block_index(), n), through_stretch);
}
