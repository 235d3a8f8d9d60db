// How the host calls a kernel. drivers/cpu/entry.hpp has the same two structs.
// clang-format off
struct vex_place {
    size_t block[3], blocks[3], thread[3], threads[3];
    char* shared;
};

struct vex_entry {
    void (*run)(const void* const* arguments, size_t begin, size_t end);
    size_t parameters;
    const size_t* parameter_bytes;
};

// The place belongs to the calling thread. The host keeps it, since thread-local data in each of many programs
// would slow the whole process down.
extern "C" { __attribute__((visibility("default"))) vex_place* (*vex_find_place)(); }
static __attribute__((const, noinline)) vex_place* vex_here() { return vex_find_place(); }

// An argument may lie at any address, and GCC does not let a typedef lower a struct's alignment.
template <class T> T vex_fetch(const void* from) {
    T value;
    __builtin_memcpy((void*)&value, from, sizeof value);
    return value;
}

// Runs the blocks [begin, end), and in each its threads one after another.
template <auto Kernel, class... P> void vex_run_blocks(size_t begin, size_t end, P... values) {
    vex_place& at = *vex_here();
    const size_t threads = at.threads[0] * at.threads[1] * at.threads[2];
    for (size_t block = begin; block < end; ++block) {
        const size_t row = block < at.blocks[0] ? 0 : block / at.blocks[0];
        at.block[0] = block - row * at.blocks[0];
        at.block[2] = row < at.blocks[1] ? 0 : row / at.blocks[1];
        at.block[1] = row - at.block[2] * at.blocks[1];
        for (size_t done = 0, x = 0, y = 0, z = 0; done < threads; ++done) {
            at.thread[0] = x, at.thread[1] = y, at.thread[2] = z;
            Kernel(values...);
            if (++x == at.threads[0] && (x = 0, ++y == at.threads[1])) y = 0, ++z;
        }
    }
}

template <class T, T... K> struct vex_numbers {};
#ifdef __clang__
template <int N> using vex_numbers_below = __make_integer_seq<vex_numbers, int, N>;
#else
template <int N> using vex_numbers_below = vex_numbers<int, __integer_pack(N)...>;
#endif

template <auto Kernel, class Numbers, class... P> struct vex_caller;
template <auto Kernel, int... K, class... P> struct vex_caller<Kernel, vex_numbers<int, K...>, P...> {
    static constexpr size_t bytes[] = {sizeof(P)..., 0};
    static void run(const void* const* arguments, size_t begin, size_t end) {
        vex_run_blocks<Kernel, P...>(begin, end, vex_fetch<P>(arguments[K])...);
    }
};

template <auto Kernel, class... P> constexpr vex_entry vex_describe(void (*)(P...)) {
    typedef vex_caller<Kernel, vex_numbers_below<sizeof...(P)>, P...> caller;
    return {caller::run, sizeof...(P), caller::bytes};
}
template <auto> constexpr vex_entry vex_describe(const int*) { return {}; }

// The host names the kernels that it finds in the text. For one that an #if has left out, `::name` finds the int.
#define VEX_ENTRY(name) \
    namespace vex_absent { static const int name = 0; } \
    using namespace vex_absent; \
    extern "C" __attribute__((visibility("default"))) const vex_entry vex_entry_##name = vex_describe<&::name>(&::name);
#define VEX_HAS_BARRIER(name) extern "C" __attribute__((visibility("default"))) const char vex_barrier_##name = 1;
