// Defines `name(items, rank)`, which loads one of a list whose first items are read most often. The rest
// bypass the L1 cache, so that they do not push those out. The list is aligned, and the kernel does not
// write it.
#ifndef POPULAR_BYTES
#define POPULAR_BYTES (128 << 10)
#endif

#define LOAD_RANKED_WORD(width, constraint, word, from, is_popular)        \
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0;"                   \
                 " @p ld.global.nc.L1::evict_last." width " %0, [%1];"     \
                 " @!p ld.global.nc.L1::no_allocate." width " %0, [%1]; }" \
                 : constraint(word)                                        \
                 : "l"(from), "r"(is_popular))

#define DEFINE_LOAD_RANKED(name, type)                                              \
    DEVICE type name(GLOBAL const type* items, uint rank) {                         \
        const uint is_popular = rank < POPULAR_BYTES / sizeof(type);                \
        union {                                                                     \
            type value;                                                             \
            uint narrow;                                                            \
            ulong wide;                                                             \
        } loaded;                                                                   \
        if (sizeof(type) == 4)                                                      \
            LOAD_RANKED_WORD("b32", "=r", loaded.narrow, items + rank, is_popular); \
        else if (sizeof(type) == 8)                                                 \
            LOAD_RANKED_WORD("b64", "=l", loaded.wide, items + rank, is_popular);   \
        else                                                                        \
            loaded.value = items[rank];                                             \
        return loaded.value;                                                        \
    }
