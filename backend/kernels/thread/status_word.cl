// Indivisible access to words that other blocks of this launch read or write. Only each word is indivisible.
DEVICE void read_status_words(GLOBAL ulong* from, uint count, ulong* words) {
    for (uint w = 0; w < count; ++w)
        words[w] = atomic_read(from + w);
}

DEVICE void write_status_words(GLOBAL ulong* to, uint count, const ulong* words) {
    for (uint w = 0; w < count; ++w)
        atomic_write(to + w, words[w]);
}

DEVICE uint read_status_half(GLOBAL uint* from) {
    return atomic_add_global(from, 0);
}

DEVICE void write_status_half(GLOBAL uint* to, uint word) {
    atomic_write_half(to, word);
}
