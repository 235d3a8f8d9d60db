// Functions on sums of reals that are kept as integers, so that adding them does not round. They use no
// arithmetic of reals, and so no option of a compiler can change them.
//
// A sum counts in units of the least subnormal. Its members are:
//   words   a two's complement number, the lowest word first, with room for 2^42 items
//   base    how many lower words are left out; always 0 if there are words for the type's whole range
//   lost    unless 0, the true sum lies strictly between the number and that many of its units more
//   seen    1 for +infinity, 2 for -infinity, both for a NaN; 4 if `lost` has overflowed
// A sum of zero bytes is 0.
//
// GCC keeps the words in registers only if it is told to unroll the loops. Other compilers need no telling.
//
// Needs: real_t; bits_t, an unsigned integer of its size; sum_t.

uint exact_fraction_bits() {
    return sizeof(real_t) == 4 ? 23 : 52;
}

bits_t exact_infinity_bits() {
    return (bits_t)-1 >> 1 >> exact_fraction_bits() << exact_fraction_bits();
}

bits_t exact_nan_bits() {
    return exact_infinity_bits() | (bits_t)1 << (exact_fraction_bits() - 1);
}

bits_t exact_bits_of(real_t number) {
    union {
        real_t number;
        bits_t bits;
    } both;
    both.number = number;
    return both.bits;
}

real_t exact_real_of(bits_t bits) {
    union {
        real_t number;
        bits_t bits;
    } both;
    both.bits = bits;
    return both.number;
}

sum_t exact_sum_of(real_t item) {
    const bits_t bits = exact_bits_of(item);
    const bool is_negative = bits > (bits_t)-1 >> 1;
    const bits_t magnitude = bits & (bits_t)-1 >> 1;
    const uint exponent = (uint)(magnitude >> exact_fraction_bits());
    const uint place = exponent - (exponent > 0); // of the significand's last bit
    const long significand = (long)(magnitude - ((bits_t)place << exact_fraction_bits()));
    const long amount = is_negative ? -significand : significand;

    sum_t sum;
    const uint count = sizeof(sum.words) / 8;
    const uint needed = (place + exact_fraction_bits() + 43) / 64 + 1;
    const uint base = needed > count ? needed - count : 0;
    const uint first = place / 64 - base;
#pragma GCC unroll 5
    for (uint w = 0; w < count; ++w) {
        const long above = w == first + 1 ? amount >> 1 >> (63 - place % 64) : amount >> 63;
        sum.words[w] = w < first ? 0 : w == first ? (ulong)amount << place % 64 : (ulong)above;
    }
    sum.lost = 0;
    sum.base = base;
    sum.seen = magnitude < exact_infinity_bits()   ? 0
               : magnitude > exact_infinity_bits() ? 3
                                                   : 1 + is_negative;
    return sum;
}

// The two have the same base.
sum_t exact_add(sum_t a, sum_t b) {
    ulong carry = 0;
#pragma GCC unroll 5
    for (uint w = 0; w < sizeof(a.words) / 8; ++w) {
        const ulong both = a.words[w] + b.words[w];
        a.words[w] = both + carry;
        carry = (both < b.words[w]) | (a.words[w] < both);
    }
    a.lost += b.lost;
    a.seen |= b.seen | (a.lost < b.lost ? 4 : 0);
    return a;
}

// Leaves out the words below `base`. Once all have gone, one more step settles `lost`.
sum_t exact_raised(sum_t sum, uint base) {
    const uint count = sizeof(sum.words) / 8;
    for (uint steps = min(base - sum.base, count + 1); steps > 0; --steps) {
        const ulong dropped = sum.words[0];
#pragma GCC unroll 5
        for (uint w = 0; w + 1 < count; ++w)
            sum.words[w] = sum.words[w + 1];
        sum.words[count - 1] = (ulong)((long)sum.words[count - 1] >> 63);
        sum.lost = sum.lost > 1 && ~dropped < sum.lost - 1 ? 2 : (dropped | sum.lost) != 0;
    }
    sum.base = base;
    return sum;
}

sum_t exact_align_and_add(sum_t a, sum_t b) {
    if (a.base < b.base) a = exact_raised(a, b.base);
    if (b.base < a.base) b = exact_raised(b, a.base);
    return exact_add(a, b);
}

// Stands for a result that the sum has too few words to decide. It is a NaN that no sum gives otherwise.
bits_t exact_doubt_bits() {
    return exact_nan_bits() | 1;
}

int exact_is_doubt(real_t result) {
    return exact_bits_of(result) == exact_doubt_bits();
}

// The real that is nearest to the number or, if anything is lost, to all that lie between it and the next.
bits_t exact_nearest(sum_t sum) {
    const uint count = sizeof(sum.words) / 8;
    const ulong flip = (ulong)((long)sum.words[count - 1] >> 63);

    // Of the magnitude: the highest word that is not 0, the word below, and whether anything follows.
    uint top = 0;
    ulong high = 0, low = 0, rest = 0;
    ulong previous = 0, before_previous = sum.lost;
    ulong carry = flip != 0 && sum.lost == 0;
#pragma GCC unroll 5
    for (uint w = 0; w < count; ++w) {
        const ulong word = (sum.words[w] ^ flip) + carry;
        carry &= word == 0;
        top = word != 0 ? w : top;
        high = word != 0 ? word : high;
        low = word != 0 ? previous : low;
        rest = word != 0 ? before_previous : rest;
        before_previous |= previous;
        previous = word;
    }
    if (high == 0) return sum.lost == 0 ? 0 : exact_doubt_bits();

    const uint zeros = (uint)clz(high);
    const uint highest = 64 * (sum.base + top) + 63 - zeros;
    const uint place = highest > exact_fraction_bits() ? highest - exact_fraction_bits() : 0;
    if (sum.lost != 0 && place <= 64 * (uint)sum.base) return exact_doubt_bits();

    // Ties go to the even significand. One that overflows carries into the exponent.
    const ulong leading = high << zeros | low >> 1 >> (63 - zeros);
    const ulong significand = leading >> (63 - (highest - place));
    const ulong remainder = leading << (highest - place + 1) | ((low << zeros | rest) != 0);
    const ulong rounded = ((ulong)place << exact_fraction_bits()) + significand +
                          ((remainder | (significand & 1)) > (ulong)1 << 63);
    const bits_t sign = (bits_t)flip & ~((bits_t)-1 >> 1);
    return sign | (rounded < exact_infinity_bits() ? (bits_t)rounded : exact_infinity_bits());
}

real_t exact_rounded(sum_t sum) {
    if ((sum.seen & 3) == 3) return exact_real_of(exact_nan_bits());
    if ((sum.seen & 3) != 0)
        return exact_real_of(exact_infinity_bits() | (sum.seen & 2 ? ~((bits_t)-1 >> 1) : 0));
    return exact_real_of(exact_nearest(sum));
}

// Rounding never descends, so a result that both ends of the true sum's range share is the right one.
real_t exact_rounded_or_doubt(sum_t sum) {
    const real_t lowest = exact_rounded(sum);
    if (sum.seen == 4) return exact_real_of(exact_doubt_bits());
    if (sum.seen != 0 || sum.lost <= 1) return lowest;

    sum_t span = exact_sum_of(0);
    span.words[0] = sum.lost - 1;
    return exact_nearest(exact_add(sum, span)) == exact_bits_of(lowest) ? lowest
                                                                        : exact_real_of(exact_doubt_bits());
}
