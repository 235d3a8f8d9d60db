// The vocabulary of the library's kernels, in C++ for the host. A block has one thread.
#if NARROW_VECTORS && defined(__x86_64__) && !defined(__clang__)
#pragma GCC target("prefer-vector-width=256") // a load that spans two recent stores waits for both
#endif

#define KERNEL __kernel
#define DEVICE static VEX_INLINE
#define NEVER_INLINED static __attribute__((noinline, noclone))
#define DEEPLY_NESTED __attribute__((noinline)) // in its caller's loop, GCC would take its own for cold ones
#define GLOBAL
#define SHARED    // declares a block's variable
#define IN_SHARED // qualifies a pointer to one
#define UNROLLED_FOR VEX_UNROLL for
#define LANEWISE_FOR for // over the items of a pack; GCC finds more vectors in a loop than in its rounds
#define ROLLED_FOR _Pragma("GCC unroll 1") for
#define ALIGNED_TO(bytes, address) (address)
#define WORD_BEFORE(type, name) uint name
#define FILLED(type, name) type name

// Declares a kernel's one large variable, which a thread's stack might not hold.
#define LARGE_SHARED(type, name)                     \
    static_assert(sizeof(type) <= VEX_SHARED_BYTES); \
    type& name = *(type*)vex_here()->shared

typedef ulong index_t;

#if !defined(__clang__) && __GNUC__ < 12
#define __builtin_shufflevector(a, b, ...) __builtin_shuffle(a, b, decltype(a == b){__VA_ARGS__})
#endif

// An ordinary store first reads its cache line, which is a waste for outputs larger than the cache.
template <int Bytes>
DEVICE void stream_out(void* to, const void* from) {
    constexpr int width = Bytes % __BIGGEST_ALIGNMENT__ == 0 ? __BIGGEST_ALIGNMENT__ : 16;
    typedef int word __attribute__((vector_size(width), aligned(1)));
    UNROLLED_FOR (int w = 0; w < Bytes / width; ++w)
#ifdef __AVX__
        asm("vmovntdq %1, %0" : "=m"(((word*)to)[w]) : "v"(((const word*)from)[w]));
#else
        ((word*)to)[w] = ((const word*)from)[w];
#endif
}

// In place of thread/pack.cl's. The compiler makes wide loads and stores of plain loops, at any alignment,
// and a copy would only be in its way.
#define DEFINE_PACK(pack, type, word)                                                            \
    struct pack {                                                                                \
        type item[PACK];                                                                         \
    };                                                                                           \
    struct loaded_##pack {                                                                       \
        const type* item;                                                                        \
    };                                                                                           \
    DEVICE loaded_##pack read_##pack(const type* from) {                                         \
        return {from};                                                                           \
    }                                                                                            \
    DEVICE void write_##pack(type* to, const pack* items) {                                      \
        if (STREAM_STORES && sizeof(pack) % 16 == 0) return stream_out<sizeof(pack)>(to, items); \
        FOR_EACH_IN_PACK (k)                                                                     \
            to[k] = items->item[k];                                                              \
    }

DEVICE uint thread_index() {
    return 0;
}

DEVICE uint block_index() {
    return vex_here()->block[0];
}

DEVICE uint block_count() {
    return vex_here()->blocks[0];
}

DEVICE void block_barrier() {}

DEVICE void await_earlier_kernels() {}
DEVICE void await_earlier_kernels_and_hold_next() {}

// Adding, taking the maximum, claiming and swapping all return the earlier value.
DEVICE uint atomic_add_global(uint* counter, uint amount) {
    return __atomic_fetch_add(counter, amount, __ATOMIC_ACQ_REL);
}

DEVICE uint atomic_count(uint* counter) {
    return atomic_add_global(counter, 1);
}

DEVICE uint atomic_add_shared(uint* counter, uint amount) {
    return (*counter += amount) - amount;
}

// Stores the value only in a word that is as expected.
template <class Word>
DEVICE Word atomic_swap_if(Word* word, vex_scalar<Word> expected, vex_scalar<Word> value) {
    __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return expected;
}

DEVICE uint atomic_max_global(uint* word, uint value) {
    uint seen = __atomic_load_n(word, __ATOMIC_ACQUIRE);
    for (uint guess = ~seen; seen < value && seen != guess;)
        seen = atomic_swap_if(word, guess = seen, value);
    return seen;
}

// Stores the value only in a word that is 0.
DEVICE uint atomic_claim_global(uint* word, uint value) {
    return atomic_swap_if(word, 0, value);
}

DEVICE void atomic_write_half(uint* word, uint value) {
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}

#define HAS_WIDE_ATOMICS 1
#define atomic_swap_wide_if atomic_swap_if

DEVICE ulong atomic_add_wide(ulong* counter, ulong amount) {
    return __atomic_fetch_add(counter, amount, __ATOMIC_ACQ_REL);
}

DEVICE ulong atomic_read(ulong* word) {
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

DEVICE void atomic_write(ulong* word, ulong value) {
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}
