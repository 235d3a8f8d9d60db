// Asks the L2 cache for bytes that will be read soon. The whole block calls it.
DEVICE void prefetch_bytes(GLOBAL const void* first, uint bytes) {
#if PF_BULK
    if (thread_index() == 0) asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first), "r"(bytes));
#else
    for (uint offset = thread_index() * 128; offset < bytes; offset += THREADS * 128)
        asm volatile("prefetch.global.L2 [%0];" ::"l"((GLOBAL const char*)first + offset));
#endif
}
