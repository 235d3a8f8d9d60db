// Defines `name(address)`, which loads a value that no thread needs again, and so is not worth cache space.
// The address is a multiple of the value's size.
#define DEFINE_LOAD_ONCE(name, type)                                                      \
    DEVICE type name(GLOBAL const type* from) {                                           \
        union {                                                                           \
            type value;                                                                   \
            uint narrow;                                                                  \
            ulong wide;                                                                   \
        } loaded;                                                                         \
        if (sizeof(type) == 4)                                                            \
            asm volatile("ld.global.cs.b32 %0, [%1];" : "=r"(loaded.narrow) : "l"(from)); \
        else if (sizeof(type) == 8)                                                       \
            asm volatile("ld.global.cs.b64 %0, [%1];" : "=l"(loaded.wide) : "l"(from));   \
        else                                                                              \
            loaded.value = *from;                                                         \
        return loaded.value;                                                              \
    }
