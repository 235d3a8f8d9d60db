// Arithmetic on the coordinates of arrays, for `int`s and for `long`s.

// Each divides a number that is not negative by `length`, and returns the remainder. The reciprocal is
// 2^(bits - 1 + shift) / length, rounded up (Granlund and Montgomery, 1994).
DEVICE int int_remainder(int* number, int length, int reciprocal, int shift) {
    const int whole = *number;
    *number = (uint)((ulong)(2 * (uint)whole) * (uint)reciprocal >> 32) >> shift;
    return whole - *number * length;
}

DEVICE long long_remainder(long* number, long length, long reciprocal, long shift) {
    const long whole = *number;
    *number = mul_hi(2 * (ulong)whole, (ulong)reciprocal) >> shift;
    return whole - *number * length;
}

// What stands for a coordinate that may lie outside its axis, by less than the extent. One that wraps is
// never negative. Each comes to a minimum or a maximum, for which devices have instructions.
#define DEFINE_EDGES(T)                                                 \
    DEVICE T wrapped_##T(T at, T extent) {                              \
        const u##T back = (u##T)at - (u##T)extent;                      \
        return back < (u##T)at ? back : (u##T)at;                       \
    }                                                                   \
    DEVICE T clamped_##T(T at, T extent) {                              \
        const T below = at < extent - 1 ? at : extent - 1;              \
        return below > 0 ? below : 0;                                   \
    }                                                                   \
    DEVICE T mirrored_##T(T at, T extent) {                             \
        const T far = at < 0 ? -at : at;                                \
        return far < 2 * extent - 2 - far ? far : 2 * extent - 2 - far; \
    }                                                                   \
    DEVICE T beyond_##T(T at, T extent) {                               \
        return (u##T)at >= (u##T)extent;                                \
    }

DEFINE_EDGES(int)
DEFINE_EDGES(long)
