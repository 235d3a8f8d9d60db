// These GPUs start blocks in the order of their indices, which CUB's scans rely on too. A ticket would hold
// up each block's first load by a round trip to the L2 cache.
DEVICE uint start_order(GLOBAL uint* unused_counter, IN_SHARED uint* unused_ticket) {
    return block_index();
}
