// Asks the cache for bytes that will be read soon. The whole block calls it. Only a hint, so it may do nothing.
DEVICE void prefetch_bytes(GLOBAL const void* first, uint bytes) {
#if ON_HOST
    for (uint offset = 0; offset < bytes; offset += 64)
        __builtin_prefetch((const void*)((size_t)first + offset), 0, 2);
#endif
}
