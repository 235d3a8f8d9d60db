// Asks the cache for bytes that will be read soon. The whole block calls it. Only a hint: it may do nothing,
// and the bytes need not exist.
DEVICE void prefetch_bytes(GLOBAL const void* first, uint bytes) {
#if ON_HOST
    for (uint offset = 0; offset < bytes; offset += 64)
        __builtin_prefetch((const void*)((size_t)first + offset), 0, 2);
#endif
}
