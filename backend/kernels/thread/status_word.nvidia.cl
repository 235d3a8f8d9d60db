// Indivisible access to words that other blocks of this launch read or write. Only each word is indivisible.
// An even count is aligned for pairs, which halves the requests that polling sends to the cache.
DEVICE void read_status_words(GLOBAL ulong* from, uint count, ulong* words) {
    UNROLLED_FOR (uint w = 0; w < count; w += 2 - count % 2) {
        if (count % 2 == 0)
            asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                         : "=l"(words[w]), "=l"(words[w + 1])
                         : "l"(from + w)
                         : "memory");
        else
            asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(words[w]) : "l"(from + w) : "memory");
    }
}

DEVICE void write_status_words(GLOBAL ulong* to, uint count, const ulong* words) {
    UNROLLED_FOR (uint w = 0; w < count; w += 2 - count % 2) {
        if (count % 2 == 0)
            asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(to + w), "l"(words[w]),
                         "l"(words[w + 1])
                         : "memory");
        else
            asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(to + w), "l"(words[w]) : "memory");
    }
}

DEVICE uint read_status_half(GLOBAL uint* from) {
    uint word;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(from) : "memory");
    return word;
}

DEVICE void write_status_half(GLOBAL uint* to, uint word) {
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(to), "r"(word) : "memory");
}
