// Functions on brackets: two bounds between which a true sum lies. Additions round the lower one down and the
// upper one up, so the two stay equal for as long as nothing is lost. If both have the same nearest real,
// then so has the true sum; otherwise the result is the mark of doubt.
//
// A sum of floats has a lower bound, which is a double, and a `width` above it. The double is kept in halves,
// so that a count of runs and a bracket fill just 16 bytes. A sum of doubles has a plain `sum`, and bounds
// for all that its roundings have left out. All the arithmetic is PTX, which no option of a compiler changes.
//
// Needs: real_t and bits_t, as exact_sum.cl does; sum_t, the bracket.
#include "thread/exact_sum.cl"

double bracket_add_down(double a, double b) {
    asm("add.rm.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
    return a;
}

double bracket_add_up(double a, double b) {
    asm("add.rp.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
    return a;
}

double bracket_add_nearest(double a, double b) {
    asm("add.rn.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
    return a;
}

double bracket_subtract(double a, double b) {
    asm("sub.rn.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
    return a;
}

// The two are the reals that are nearest to the bounds. Items that cancel leave -0 and +0.
real_t bracket_result(real_t lowest, real_t highest) {
    const bits_t low = exact_bits_of(lowest), high = exact_bits_of(highest);
    return exact_real_of((low | high) << 1 == 0 ? 0 : low == high ? low : exact_doubt_bits());
}

double bracket_widened(float real) {
    double wide;
    asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(real));
    return wide;
}

double bracket_low(sum_t bracket) {
    double low;
    asm("mov.b64 %0, {%1, %2};" : "=d"(low) : "r"(bracket.low_half), "r"(bracket.high_half));
    return low;
}

sum_t bracket_from(double low, float width) {
    sum_t bracket;
    asm("mov.b64 {%0, %1}, %2;" : "=r"(bracket.low_half), "=r"(bracket.high_half) : "d"(low));
    bracket.width = width;
    return bracket;
}

sum_t bracket_of_float(real_t item) {
    return bracket_from(bracket_widened(item), 0);
}

sum_t bracket_add_float(sum_t a, sum_t b) {
    const double low = bracket_add_down(bracket_low(a), bracket_low(b));
    const double gap = bracket_subtract(bracket_add_up(bracket_low(a), bracket_low(b)), low);
    float width;
    asm("cvt.rp.f32.f64 %0, %1;" : "=f"(width) : "d"(gap));
    asm("add.rp.f32 %0, %0, %1;" : "+f"(width) : "f"(a.width));
    asm("add.rp.f32 %0, %0, %1;" : "+f"(width) : "f"(b.width));
    return bracket_from(low, width);
}

// No sum of floats overflows a double, so a lower bound is an infinity or a NaN only if an item is.
real_t bracket_rounded_float(sum_t bracket) {
    const double low = bracket_low(bracket);
    real_t lowest, highest;
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(lowest) : "d"(low));
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(highest) : "d"(bracket_add_up(low, bracket_widened(bracket.width))));
    const bool is_nan = exact_bits_of(lowest) << 1 > exact_infinity_bits() << 1;
    return is_nan ? exact_real_of(exact_nan_bits()) : bracket_result(lowest, highest);
}

sum_t bracket_of_double(real_t item) {
    sum_t bracket;
    bracket.sum = item;
    bracket.low = bracket.high = 0;
    return bracket;
}

// Knuth's two-sum finds the error of a rounding exactly, unless one of its steps overflows.
sum_t bracket_add_double(sum_t a, sum_t b) {
    const double sum = bracket_add_nearest(a.sum, b.sum);
    const double from_b = bracket_subtract(sum, a.sum);
    const double from_a = bracket_subtract(sum, from_b);
    const double error =
        bracket_add_nearest(bracket_subtract(a.sum, from_a), bracket_subtract(b.sum, from_b));
    a.sum = sum;
    a.low = bracket_add_down(bracket_add_down(a.low, b.low), error);
    a.high = bracket_add_up(bracket_add_up(a.high, b.high), error);
    return a;
}

// An infinity or a NaN may come from such an overflow.
real_t bracket_rounded_double(sum_t bracket) {
    const real_t lowest = bracket_add_nearest(bracket.sum, bracket.low);
    const real_t highest = bracket_add_nearest(bracket.sum, bracket.high);
    const bool is_finite = exact_bits_of(lowest) << 1 < exact_infinity_bits() << 1;
    return is_finite ? bracket_result(lowest, highest) : exact_real_of(exact_doubt_bits());
}
