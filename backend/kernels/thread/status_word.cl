// Indivisible access to words that other blocks of this launch read or write. Only each word is indivisible.
DEVICE void read_status_words(GLOBAL ulong* from, uint count, ulong* words) {
    for (uint w = 0; w < count; ++w)
        words[w] = atomic_read(from + w);
}

DEVICE void write_status_words(GLOBAL ulong* to, uint count, const ulong* words) {
    for (uint w = 0; w < count; ++w)
        atomic_write(to + w, words[w]);
}
