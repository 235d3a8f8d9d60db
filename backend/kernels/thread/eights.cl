// Vectors of eight lanes on a CPU, spelled so that OpenCL C and C++ both read them.
#if ON_HOST
#define EIGHT_OF(type) type __attribute__((vector_size(8 * sizeof(type))))
#define EIGHT_TIMES(eight, x) ((eight){x, x, x, x, x, x, x, x})

// Defines `name`, for eight items at any address.
#define DEFINE_LOOSE_EIGHT(name, type) \
    typedef type name __attribute__((vector_size(8 * sizeof(type)), aligned(1)))

// GCC compares and shuffles lane by lane, through memory, where a vector is wider than the processor's.
#if defined(__clang__) || defined(__AVX512F__)
#define SUITS_EIGHTS(type) 1
#else
#define SUITS_EIGHTS(type) (sizeof(type) <= 4)
#endif

typedef EIGHT_OF(int) eight_ints_t;

// Bit k of the result says that a comparison held in lane k.
#define BITS_OF_LANES(comparison) bits_of_lanes(__builtin_convertvector(comparison, eight_ints_t))

DEVICE uint bits_of_lanes(eight_ints_t holds) {
#ifdef __AVX__
    return __builtin_ia32_movmskps256((EIGHT_OF(float))holds);
#else
    uint bits = 0;
    UNROLLED_FOR (uint k = 0; k < 8; ++k)
        bits |= holds[k] & 1 << k;
    return bits;
#endif
}
#endif
