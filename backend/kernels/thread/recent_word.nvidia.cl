// Reads a word that other blocks update atomically. The value may be an older one, from the L1 cache.
DEVICE uint recent_word(GLOBAL uint* word) {
    uint value;
    asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(value) : "l"(word));
    return value;
}

DEVICE ulong recent_wide_word(GLOBAL ulong* word) {
    ulong value;
    asm volatile("ld.global.ca.u64 %0, [%1];" : "=l"(value) : "l"(word));
    return value;
}
