// OpenCL C's other built-ins that CUDA has in some form, for the host, on demand. generate/prelude.cpp
// explains the
// `//:` lines.
// clang-format off

//: get_local_id
VEX_INLINE size_t get_local_id(uint axis) { return axis < 3 ? vex_here()->thread[axis] : 0; }
//: get_local_size
VEX_INLINE size_t get_local_size(uint axis) { return axis < 3 ? vex_here()->threads[axis] : 1; }
//: get_group_id
VEX_INLINE size_t get_group_id(uint axis) { return axis < 3 ? vex_here()->block[axis] : 0; }
//: get_num_groups
VEX_INLINE size_t get_num_groups(uint axis) { return axis < 3 ? vex_here()->blocks[axis] : 1; }
//: get_global_id
VEX_INLINE size_t get_global_id(uint axis) { return get_group_id(axis) * get_local_size(axis) + get_local_id(axis); }
//: get_global_size
VEX_INLINE size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }

//: get_global_offset
VEX_INLINE size_t get_global_offset(uint) { return 0; }
//: get_work_dim
VEX_INLINE uint get_work_dim() { return get_global_size(2) > 1 ? 3 : get_global_size(1) > 1 ? 2 : 1; }

//: CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE
enum { CLK_LOCAL_MEM_FENCE = 1, CLK_GLOBAL_MEM_FENCE = 2 };
//: barrier
VEX_INLINE void barrier(int) {} // the host runs such a kernel only in blocks of one thread
//: mem_fence read_mem_fence write_mem_fence
VEX_INLINE void EACH_NAME(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

//: memcpy printf
#define EACH_NAME __builtin_EACH_NAME
//: NULL
#define NULL __null
//: FLT_DIG FLT_MANT_DIG FLT_MAX_10_EXP FLT_MAX_EXP FLT_MIN_10_EXP FLT_MIN_EXP FLT_RADIX
//: DBL_DIG DBL_MANT_DIG DBL_MAX_10_EXP DBL_MAX_EXP DBL_MIN_10_EXP DBL_MIN_EXP
#define EACH_NAME __EACH_NAME__

//: VEX_KEEP_VECTOR VEX_REPLACE_VECTOR
// The compiler knows this class by its name and its two members.
namespace std {
template <class T> class initializer_list {
    const T* first;
    size_t count;
    constexpr initializer_list(const T* first, size_t count) : first(first), count(count) {}
public:
    constexpr const T* begin() const { return first; }
    constexpr size_t size() const { return count; }
};
}

//: VEX_ATOMIC
#define VEX_ATOMIC(name, parameters, function, value) \
    template <class T> T name parameters { return function(at, value, __ATOMIC_ACQ_REL); }
//: atomic_add atom_add
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), __atomic_fetch_add, value)
//: atomic_sub atom_sub
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), __atomic_fetch_sub, value)
//: atomic_inc atom_inc
VEX_ATOMIC(EACH_NAME, (volatile T* at), __atomic_fetch_add, 1)
//: atomic_dec atom_dec
VEX_ATOMIC(EACH_NAME, (volatile T* at), __atomic_fetch_sub, 1)
//: atomic_and atom_and
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), __atomic_fetch_and, value)
//: atomic_or atom_or
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), __atomic_fetch_or, value)
//: atomic_xor atom_xor
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), __atomic_fetch_xor, value)
//: atomic_xchg atom_xchg
template <class T> T EACH_NAME(volatile T* at, vex_scalar<T> value) {
    __atomic_exchange((T*)at, &value, &value, __ATOMIC_ACQ_REL);
    return value;
}
//: atomic_cmpxchg atom_cmpxchg
template <class T> T EACH_NAME(volatile T* at, vex_scalar<T> expected, vex_scalar<T> value) {
    __atomic_compare_exchange_n(at, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return expected;
}
//: VEX_ATOMIC_PICK
#define VEX_ATOMIC_PICK(name, pick) \
    template <class T> T name(volatile T* at, vex_scalar<T> value) { \
        T old = __atomic_load_n(at, __ATOMIC_ACQUIRE); \
        while (pick(old, value) != old && !__atomic_compare_exchange_n(at, &old, value, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {} \
        return old; \
    }
//: atomic_min atom_min
VEX_ATOMIC_PICK(EACH_NAME, min)
//: atomic_max atom_max
VEX_ATOMIC_PICK(EACH_NAME, max)
