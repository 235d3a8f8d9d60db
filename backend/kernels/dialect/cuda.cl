// The vocabulary of the library's kernels, in CUDA.
#define KERNEL extern "C" __global__ __launch_bounds__(THREADS)
#define DEVICE static __device__ __forceinline__
#define NEVER_INLINED static __device__ __noinline__
#define DEEPLY_NESTED
#define GLOBAL
#define SHARED __shared__ // declares a block's variable
#define IN_SHARED         // qualifies a pointer to one
#define LARGE_SHARED(type, name) SHARED type name
#define UNROLLED_FOR _Pragma("unroll") for
#define LANEWISE_FOR UNROLLED_FOR // over the items of a pack
#define ROLLED_FOR _Pragma("unroll 1") for
#define ALIGNED_TO(bytes, address) __builtin_assume_aligned(address, bytes)
#define WORD_BEFORE(type, name) uint name
#define FILLED(type, name) type name

// A kernel that keeps to few enough registers for a compute unit to hold so many of its blocks.
#define CROWDED_KERNEL(blocks) extern "C" __global__ __launch_bounds__(THREADS, blocks)

// Shared memory that is sized at launch, of which a block may have more. The first goes before a parameter.
#define SIZED_SHARED_PARAMETER
#define SIZED_SHARED(type, name)               \
    extern __shared__ word16_t sized_shared[]; \
    type* const name = (type*)sized_shared

typedef ulong index_t;
typedef vex_word8 word8_t;
typedef vex_word16 word16_t;

DEVICE uint thread_index(void) {
    return threadIdx.x;
}

DEVICE uint block_index(void) {
    return blockIdx.x;
}

DEVICE uint block_count(void) {
    return gridDim.x;
}

DEVICE void block_barrier(void) {
    __syncthreads();
}

// From Hopper on, a kernel that calls this is started while the one ahead of it still runs, which hides the
// time that starting takes. It must be the kernel's first statement.
DEVICE void await_earlier_kernels(void) {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// The same, but the next kernel does not start until this one ends. Blocks that start early go wherever there
// is room, so a few large ones would crowd some compute units and leave others idle.
DEVICE void await_earlier_kernels_and_hold_next(void) {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Says whether the loop of a graph runs another round.
#if STEERS_LOOP
extern "C" __device__ __cudart_builtin__ void cudaGraphSetConditional(unsigned long long, unsigned);
#define steer_loop cudaGraphSetConditional
#endif

// Adds 1, and returns the earlier value.
DEVICE uint atomic_count(uint* counter) {
    return atomicAdd(counter, 1u);
}

// Adding, taking the maximum and claiming all return the earlier value too.
DEVICE uint atomic_add_global(uint* counter, uint amount) {
    return atomicAdd(counter, amount);
}

DEVICE uint atomic_add_shared(uint* counter, uint amount) {
    return atomicAdd(counter, amount);
}

DEVICE uint atomic_max_global(uint* word, uint value) {
    return atomicMax(word, value);
}

DEVICE uint atomic_max_shared(uint* word, uint value) {
    return atomicMax(word, value);
}

// These two store the value only in a word that is 0.
DEVICE uint atomic_claim_global(uint* word, uint value) {
    return atomicCAS(word, 0u, value);
}

DEVICE uint atomic_claim_shared(uint* word, uint value) {
    return atomicCAS(word, 0u, value);
}

DEVICE void atomic_write_half(uint* word, uint value) {
    atomicExch(word, value);
}

// Stores the value only in a word that is as expected, and returns the earlier one.
DEVICE uint atomic_swap_if(uint* word, uint expected, uint value) {
    return atomicCAS(word, expected, value);
}

#define HAS_WIDE_ATOMICS 1

DEVICE ulong atomic_swap_wide_if(ulong* word, ulong expected, ulong value) {
    return atomicCAS((unsigned long long*)word, expected, value);
}

DEVICE ulong atomic_add_wide(ulong* counter, ulong amount) {
    return atomicAdd((unsigned long long*)counter, amount);
}

DEVICE ulong atomic_read(ulong* word) {
    return atomicAdd((unsigned long long*)word, 0ull);
}

DEVICE void atomic_write(ulong* word, ulong value) {
    atomicExch((unsigned long long*)word, value);
}
