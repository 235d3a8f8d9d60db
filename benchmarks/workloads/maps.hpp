// Structs of 8 and 16 bytes, under an operator of the user's that does not commute. Arithmetic wraps round.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define BENCH_ANYWHERE __host__ __device__
#else
#define BENCH_ANYWHERE
#endif

namespace bench {

/// x becomes a * x + b.
struct alignas(8) affine {
    std::uint32_t a, b;

    bool operator==(const affine&) const = default;
};

/// The rows (a, b) and (c, d).
struct alignas(16) matrix2 {
    std::uint32_t a, b, c, d;

    bool operator==(const matrix2&) const = default;
};

/// Applies f, then g.
struct compose {
    BENCH_ANYWHERE affine operator()(affine f, affine g) const { return {g.a * f.a, g.a * f.b + g.b}; }

    BENCH_ANYWHERE matrix2 operator()(matrix2 f, matrix2 g) const {
        return {g.a * f.a + g.b * f.c, g.a * f.b + g.b * f.d, g.c * f.a + g.d * f.c, g.c * f.b + g.d * f.d};
    }
};

} // namespace bench
