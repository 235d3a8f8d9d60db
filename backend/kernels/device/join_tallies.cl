// Adds up the tallies of several partitions, and rounds the total. One block.
// Needs: what block/exact_tally.cl does.
#include "block/exact_tally.cl"

KERNEL void join_tallies(uint count, GLOBAL const uint* tallies, OPERANDS) {
    SHARED uint tally[TALLY_WORDS];
    const operands io = BIND_OPERANDS;
    clear_tally(tally);
    ROLLED_FOR (uint i = thread_index(); i < count * TALLY_WORDS; i += THREADS)
        deposit(tally, false, tallies[i], 32 * (i % TALLY_WORDS));
    block_barrier();
    if (thread_index() == 0) store_rounded(&io, tally);
}
