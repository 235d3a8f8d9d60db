// Exact arithmetic for the edges of a histogram, in integers alone. A number is digits * 2^exponent.

// Whether count * sample >= (count - edge) * low + edge * high, each number given by its three parts. The
// terms are added from the lowest exponent up. Before each, the sum is shifted down to the new exponent,
// which rounds it toward minus infinity and so leaves the sign of the total as it is.
bool reaches_edge(ulong edge, ulong count, int sample_sign, ulong sample_digits, int sample_exponent,
                  int low_sign, ulong low_digits, int low_exponent, int high_sign, ulong high_digits,
                  int high_exponent) {
    typedef struct {
        long upper;
        ulong lower;
        int exponent;
    } wide_term;

    const int signs[3] = {sample_sign, -low_sign, -high_sign};
    const ulong digits[3] = {sample_digits, low_digits, high_digits};
    const int exponents[3] = {sample_exponent, low_exponent, high_exponent};
    const ulong factors[3] = {count, count - edge, edge};
    wide_term terms[3];
#pragma unroll
    for (int k = 0; k < 3; ++k) {
        const ulong upper = mul_hi(digits[k], factors[k]), lower = digits[k] * factors[k];
        terms[k].upper = signs[k] < 0 ? ~upper + (lower == 0) : upper;
        terms[k].lower = signs[k] < 0 ? 0 - lower : lower;
        terms[k].exponent = exponents[k];
    }

#pragma unroll
    for (int turn = 0; turn < 3; ++turn) {
        const wide_term left = terms[turn % 2], right = terms[turn % 2 + 1];
        if (left.exponent <= right.exponent) continue;
        terms[turn % 2] = right;
        terms[turn % 2 + 1] = left;
    }

    wide_term sum = terms[0];
#pragma unroll
    for (int k = 1; k < 3; ++k) {
        const int shift = min(terms[k].exponent - terms[k - 1].exponent, 127);
        if (shift >= 64) {
            sum.lower = sum.upper;
            sum.upper >>= 63;
        }
        if (shift % 64 != 0) {
            sum.lower = sum.lower >> shift % 64 | (ulong)sum.upper << (64 - shift % 64);
            sum.upper >>= shift % 64;
        }
        sum.lower += terms[k].lower;
        sum.upper += terms[k].upper + (sum.lower < terms[k].lower);
    }
    return sum.upper >= 0;
}
