// The vocabulary of the library's kernels, in OpenCL C 1.2.
#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1)))
#define DEVICE static inline __attribute__((always_inline))
#define NEVER_INLINED __attribute__((noinline)) // if it were static, PoCL would miscompile a printf in it
#define DEEPLY_NESTED
#define GLOBAL __global
#define SHARED __local    // declares a block's variable
#define IN_SHARED __local // qualifies a pointer to one
#define LARGE_SHARED(type, name) SHARED type name
#define UNROLLED_FOR _Pragma("unroll") for
#define LANEWISE_FOR UNROLLED_FOR // over the items of a pack
#define ROLLED_FOR _Pragma("unroll 1") for
#define ALIGNED_TO(bytes, address) (address)

// Members that leave a struct no padding; fills_padding in generate/dialects.hpp says why it must have none.
// The first is a word that reaches to the `type` after it. The second hides the padding in and after a
// `type` too, since the compiler takes a union for its largest member. A number has none inside, and is
// slower behind a filler, so its array is empty; OpenCL C forbids that, but NVIDIA's compiler allows it.
#ifdef __NV_CL_C_VERSION
#define ALIGNMENT_WORDS(type) ((__alignof__(type) + 3) / 4)
#define FILLER_OF(type) uint __attribute__((vector_size(4 * ALIGNMENT_WORDS(type))))
#define FILLERS_IN(type) \
    (sizeof(type) == __alignof__(type) ? 0 : sizeof(type) / 4 / ALIGNMENT_WORDS(type) + 1)
#define WORD_BEFORE(type, name)                    \
    union {                                        \
        uint name;                                 \
        uint name##_filler[ALIGNMENT_WORDS(type)]; \
    }
#define FILLED(type, name)                               \
    union {                                              \
        type name;                                       \
        FILLER_OF(type) name##_filler[FILLERS_IN(type)]; \
    }
#else
#define WORD_BEFORE(type, name) uint name
#define FILLED(type, name) type name
#endif

#define CROWDED_KERNEL(blocks) KERNEL // OpenCL has no way to limit a kernel's registers

// Shared memory that is sized at launch. The first goes before a parameter.
#define SIZED_SHARED_PARAMETER __local word16_t *sized_shared,
#define SIZED_SHARED(type, name) __local type* const name = (__local type*)sized_shared

typedef ulong index_t;
typedef uint2 word8_t;
typedef uint4 word16_t;
typedef uint8 word32_t;

DEVICE uint thread_index(void) {
    return get_local_id(0);
}

DEVICE uint block_index(void) {
    return get_group_id(0);
}

DEVICE uint block_count(void) {
    return get_num_groups(0);
}

// Orders global memory too: in a scan in place, one thread may load an item that another then stores.
DEVICE void block_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

DEVICE void await_earlier_kernels(void) {}
DEVICE void await_earlier_kernels_and_hold_next(void) {}

// Adds 1, and returns the earlier value.
DEVICE uint atomic_count(GLOBAL uint* counter) {
    return atomic_inc(counter);
}

// Adding, taking the maximum and claiming all return the earlier value too.
DEVICE uint atomic_add_global(GLOBAL uint* counter, uint amount) {
    return atomic_add(counter, amount);
}

DEVICE uint atomic_add_shared(IN_SHARED uint* counter, uint amount) {
    return atomic_add(counter, amount);
}

DEVICE uint atomic_max_global(GLOBAL uint* word, uint value) {
    return atomic_max(word, value);
}

DEVICE uint atomic_max_shared(IN_SHARED uint* word, uint value) {
    return atomic_max(word, value);
}

// These two store the value only in a word that is 0.
DEVICE uint atomic_claim_global(GLOBAL uint* word, uint value) {
    return atomic_cmpxchg(word, 0u, value);
}

DEVICE uint atomic_claim_shared(IN_SHARED uint* word, uint value) {
    return atomic_cmpxchg(word, 0u, value);
}

DEVICE void atomic_write_half(GLOBAL uint* word, uint value) {
    atomic_xchg(word, value);
}

// Stores the value only in a word that is as expected, and returns the earlier one.
DEVICE uint atomic_swap_if(GLOBAL uint* word, uint expected, uint value) {
    return atomic_cmpxchg(word, expected, value);
}

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define HAS_WIDE_ATOMICS 1

DEVICE ulong atomic_swap_wide_if(GLOBAL ulong* word, ulong expected, ulong value) {
    return atom_cmpxchg(word, expected, value);
}

DEVICE ulong atomic_add_wide(GLOBAL ulong* counter, ulong amount) {
    return atom_add(counter, amount);
}

DEVICE ulong atomic_read(GLOBAL ulong* word) {
    return atom_add(word, 0ul);
}

DEVICE void atomic_write(GLOBAL ulong* word, ulong value) {
    atom_xchg(word, value);
}
#endif
