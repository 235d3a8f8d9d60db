// Reads a word that other blocks update atomically. The value may be an older one.
DEVICE uint recent_word(GLOBAL uint* word) {
    return ON_HOST ? *(GLOBAL volatile uint*)word : atomic_add_global(word, 0);
}

#if HAS_WIDE_ATOMICS
DEVICE ulong recent_wide_word(GLOBAL ulong* word) {
    return ON_HOST ? *(GLOBAL volatile ulong*)word : atomic_read(word);
}
#endif
