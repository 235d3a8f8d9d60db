// A tally is a sum of reals that nothing has rounded. It is two numbers of DIGITS 32-bit digits, in units of
// the least subnormal: what has been added, and what has been taken away. Two words follow, which are not 0
// if there was a +infinity or a -infinity; a NaN counts as both. Atomic additions of integers commute, so
// timing cannot change a tally.
// Needs: real_t, IS_DOUBLE, DIGITS; if ROUNDS, load_init(), store_total(), and rounded() of a sum_t, which
//        thread/exact_sum.cl describes.
#if IS_DOUBLE
typedef ulong bits_t;
#define BITS_OF(item) as_ulong(item)
#define FRACTION_BITS 52
#define INFINITE_EXPONENT 2047
#else
typedef uint bits_t;
#define BITS_OF(item) as_uint(item)
#define FRACTION_BITS 23
#define INFINITE_EXPONENT 255
#endif

#define TALLY_WORDS (2 * DIGITS + 2)
#define FOR_OWN_WORDS(word) ROLLED_FOR (uint word = thread_index(); word < TALLY_WORDS; word += THREADS)

DEVICE uint exponent_of(bits_t item) {
    return (uint)(item >> FRACTION_BITS) & INFINITE_EXPONENT;
}

DEVICE bool is_negative(bits_t item) {
    return item >> (8 * sizeof(item) - 1) != 0;
}

DEVICE bits_t fraction_of(bits_t item) {
    return item & (((bits_t)1 << FRACTION_BITS) - 1);
}

// Of a normal number.
DEVICE bits_t significand_of(bits_t item) {
    return fraction_of(item) | (bits_t)1 << FRACTION_BITS;
}

// Adds `amount` times 2^place. Whoever makes a digit wrap round carries to the next.
DEVICE void deposit(IN_SHARED uint* tally, bool subtracts, ulong amount, uint place) {
    IN_SHARED uint* digit = tally + (subtracts ? DIGITS : 0) + place / 32;
    uint next = (uint)amount << place % 32;
    ROLLED_FOR (ulong rest = amount >> (32 - place % 32); (next | rest) != 0; rest >>= 32) {
        rest += atomic_add_shared(digit++, next) > ~next;
        next = (uint)rest;
    }
}

DEVICE void deposit_item(IN_SHARED uint* tally, bits_t item) {
    const uint exponent = exponent_of(item);
    if (exponent == INFINITE_EXPONENT) {
        if (fraction_of(item) != 0 || !is_negative(item)) atomic_add_shared(tally + 2 * DIGITS, 1);
        if (fraction_of(item) != 0 || is_negative(item)) atomic_add_shared(tally + 2 * DIGITS + 1, 1);
    } else {
        deposit(tally, is_negative(item), exponent > 0 ? significand_of(item) : fraction_of(item),
                exponent - (exponent > 0));
    }
}

// The whole block calls it.
DEVICE void clear_tally(IN_SHARED uint* tally) {
    FOR_OWN_WORDS (word)
        tally[word] = 0;
    block_barrier();
}

// What to add to another tally. The last two words are made 0 or 1, so that they never carry.
DEVICE uint word_of(IN_SHARED const uint* tally, uint word) {
    return word < 2 * DIGITS ? tally[word] : tally[word] != 0;
}

#if ROUNDS
// The leading words of the difference, which it leaves in the first number. One thread calls it.
DEVICE sum_t settle(IN_SHARED uint* tally) {
    long borrow = 0;
    uint least = DIGITS, most = 0; // the first digit that is not 0, and the last that is not only sign
    uint previous = 0;
    UNROLLED_FOR (uint d = 0; d < DIGITS; ++d) {
        borrow += (long)tally[d] - tally[DIGITS + d];
        const uint digit = (uint)borrow;
        borrow >>= 32;
        if (digit != 0) least = min(least, d);
        if (digit != (uint)((int)previous >> 31)) most = d;
        tally[d] = previous = digit;
    }

    sum_t sum;
    const uint count = sizeof(sum.words) / 8;
    sum.base = max(most / 2 + 1, count) - count;
    UNROLLED_FOR (uint w = 0; w < count; ++w)
        sum.words[w] = (ulong)tally[2 * (sum.base + w) + 1] << 32 | tally[2 * (sum.base + w)];
    sum.lost = least / 2 < sum.base;
    sum.seen = (tally[2 * DIGITS] != 0) | (tally[2 * DIGITS + 1] != 0) << 1;
    return sum;
}

// One thread calls it.
DEVICE void store_rounded(const operands* io, IN_SHARED uint* tally) {
    deposit_item(tally, BITS_OF(load_init(io, 0)));
    store_total(io, 0, rounded(io, 0, settle(tally)));
}
#endif
