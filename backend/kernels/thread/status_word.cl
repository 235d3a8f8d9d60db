// Indivisible access to a word that other blocks of this launch read or write.
DEVICE ulong read_status_word(GLOBAL ulong* word) {
    return atomic_read(word);
}

DEVICE void write_status_word(GLOBAL ulong* word, ulong value) {
    atomic_write(word, value);
}

// Tiles are numbered in the order in which their blocks start, so every tile that one waits for is running.
#define TILES_BY_TICKET 1
