// Numbers the blocks in the order in which they start, so that a block may wait for any with a lower number.
// The whole block calls it, once.
#include "thread/ticket.cl"

DEVICE uint start_order(GLOBAL uint* counter, IN_SHARED uint* ticket) {
    if (thread_index() == 0) *ticket = draw_ticket(counter, block_count());
    block_barrier();
    return *ticket;
}
