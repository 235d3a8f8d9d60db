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

// What stands for a coordinate that may lie outside its axis, by less than the extent.
#define DEFINE_EDGES(T)                                               \
    DEVICE T wrapped_##T(T at, T extent) {                            \
        return at < 0 ? at + extent : at >= extent ? at - extent : at; \
    }                                                                 \
    DEVICE T clamped_##T(T at, T extent) {                            \
        return at < 0 ? 0 : at >= extent ? extent - 1 : at;           \
    }                                                                 \
    DEVICE T mirrored_##T(T at, T extent) {                           \
        return at < 0 ? -at : at >= extent ? 2 * extent - 2 - at : at; \
    }                                                                 \
    DEVICE T beyond_##T(T at, T extent) {                             \
        return at < 0 || at >= extent;                                \
    }

DEFINE_EDGES(int)
DEFINE_EDGES(long)
