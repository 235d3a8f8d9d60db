// The complex numbers of a Fourier transform. On a CPU each holds one number from each of LANES lines, so the
// same text that transforms one line on a GPU transforms a vector of them there.
// Needs: real_t, LANES.

// An entry of a table. All lanes share it.
typedef struct __attribute__((aligned(2 * sizeof(real_t)))) {
    real_t x, y;
} root_t;

#if LANES > 1
typedef real_t lanes_t __attribute__((vector_size(LANES * sizeof(real_t))));
#define ZERO_LANES \
    {              \
    }
#else
typedef real_t lanes_t;
#define ZERO_LANES 0
#endif

typedef struct {
    lanes_t x, y;
} complex_t;

DEVICE complex_t complex_of(lanes_t x, lanes_t y) {
    const complex_t z = {x, y};
    return z;
}

DEVICE lanes_t in_each_lane(real_t number) {
    const lanes_t zero = ZERO_LANES;
    return number - zero;
}

DEVICE complex_t spread(root_t root) {
    return complex_of(in_each_lane(root.x), in_each_lane(root.y));
}

DEVICE complex_t complex_zero(void) {
    return complex_of(in_each_lane(0), in_each_lane(0));
}

// The CPU backend's compiler fuses no product by itself.
#if LANES > 1 && defined(__FMA__) && !defined(__OPENCL_VERSION__)
#define RETURN_FUSED(instruction, sign)                                 \
    if (sizeof(real_t) == 4)                                            \
        asm(instruction "231ps %2, %1, %0" : "+v"(c) : "v"(a), "v"(b)); \
    else                                                                \
        asm(instruction "231pd %2, %1, %0" : "+v"(c) : "v"(a), "v"(b)); \
    return c
#else
#define RETURN_FUSED(instruction, sign) return c sign a * b
#endif

DEVICE lanes_t plus_product(lanes_t c, lanes_t a, lanes_t b) {
    RETURN_FUSED("vfmadd", +);
}

DEVICE lanes_t minus_product(lanes_t c, lanes_t a, lanes_t b) {
    RETURN_FUSED("vfnmadd", -);
}

DEVICE complex_t plus(complex_t a, complex_t b) {
    return complex_of(a.x + b.x, a.y + b.y);
}

DEVICE complex_t minus(complex_t a, complex_t b) {
    return complex_of(a.x - b.x, a.y - b.y);
}

DEVICE complex_t times(complex_t a, complex_t b) {
    return complex_of(minus_product(a.x * b.x, a.y, b.y), plus_product(a.x * b.y, a.y, b.x));
}

DEVICE complex_t multiple(complex_t z, lanes_t factor) {
    return complex_of(z.x * factor, z.y * factor);
}

DEVICE complex_t plus_multiple(complex_t sum, complex_t z, lanes_t factor) {
    return complex_of(plus_product(sum.x, z.x, factor), plus_product(sum.y, z.y, factor));
}

DEVICE complex_t times_minus_i(complex_t z) {
    return complex_of(z.y, -z.x);
}

DEVICE complex_t conjugate(complex_t z) {
    return complex_of(z.x, -z.y);
}

DEVICE complex_t real_part(complex_t z) {
    return complex_of(z.x, in_each_lane(0));
}

// Each part by a factor of its own, so that one step both scales and conjugates.
DEVICE complex_t stretched(complex_t z, root_t factors) {
    return complex_of(z.x * factors.x, z.y * factors.y);
}
