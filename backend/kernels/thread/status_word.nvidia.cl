// Indivisible access to a word that other blocks of this launch read or write.
DEVICE ulong read_status_word(GLOBAL ulong* word) {
    ulong value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

DEVICE void write_status_word(GLOBAL ulong* word, ulong value) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}

// These GPUs start blocks in the order of their indices, so every tile that one waits for is running.
#ifndef TILES_BY_TICKET
#define TILES_BY_TICKET 0
#endif
