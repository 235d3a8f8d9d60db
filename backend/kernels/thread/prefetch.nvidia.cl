// Asks the L2 cache for bytes that will be read soon. The whole block calls it. Chunks do without.
DEVICE void prefetch_bytes(GLOBAL const void* first, uint bytes) {
    if (THREADS == 1) return;
    UNROLLED_FOR (uint offset = 0; offset < bytes; offset += THREADS * 128) {
        const uint line = offset + thread_index() * 128;
        if (line < bytes) asm volatile("prefetch.global.L2 [%0];" ::"l"((GLOBAL const char*)first + line));
    }
}
