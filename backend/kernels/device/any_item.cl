// Sets a flag if any item is not zero. One block per stretch. The loops have no other effect, so a compiler
// that can see the answer drops them.
// Needs: load_item(), which gives an int.
KERNEL void any_item(index_t n, index_t stretch, GLOBAL uint* flag, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const index_t end = min((block_index() + 1) * stretch, n);
    int found = 0;

    index_t i = block_index() * stretch + thread_index() * PACK;
    for (; i + PACK <= end; i += THREADS * PACK) {
        int items[PACK];
        load_item_pack(&io, i, items);
        FOR_EACH_IN_PACK (k)
            found |= items[k];
    }
    ROLLED_FOR (; i < end; ++i)
        found |= load_item(&io, i);
    if (found != 0) *flag = 1;
}
