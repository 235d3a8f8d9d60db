// Adds all the items to a tally, without rounding. Each block takes a stretch of them.
//
// A tally is two numbers of DIGITS 32-bit digits, in units of the least subnormal: what has been added, and
// what has been taken away. Two words follow, which are not 0 if there was a +infinity or a -infinity; a NaN
// counts as both. Atomic additions of integers commute, so timing cannot change a tally.
//
// Few items touch one. A thread adds those whose exponents lie in a window, just around its largest, in
// registers, at the cost of a multiplication of integers for each 27 bits. It empties the window into the
// block's tally when the largest items move out of it, or before it could overflow.
// Needs: real_t, load_value(), DIGITS; IS_DOUBLE.
#include "thread/pack.cl"

#if IS_DOUBLE
typedef ulong bits_t;
#define BITS_OF(item) as_ulong(item)
#define FRACTION_BITS 52
#define INFINITE_EXPONENT 2047
#define EXPONENT_SHIFT 21
#else
typedef uint bits_t;
#define BITS_OF(item) as_uint(item)
#define FRACTION_BITS 23
#define INFINITE_EXPONENT 255
#define EXPONENT_SHIFT 24
#endif

#define TALLY_WORDS (2 * DIGITS + 2)
#define BATCH (ROWS * PACK)
#define TILES_AHEAD (ON_HOST ? 16 : 1) // the prefetch keeps memory busy while a block adds
#define PIECE_BITS 27
#define PIECES (FRACTION_BITS / PIECE_BITS + 1)
#define WINDOW_EXPONENTS 28
#define WINDOW_ITEMS 512 // each adds less than 2^54 to a sum

typedef struct {
    long sums[PIECES]; // of each piece of the significands
    uint exponent;     // the lowest; never that of the subnormals
    uint items;
} window_t;

// A word that begins with the exponent, and is 0 only for a zero.
DEVICE uint leading_bits(bits_t item) {
    return (uint)(item >> (8 * sizeof(item) - 32)) << 1 | (IS_DOUBLE ? min((uint)item, 1u) : 0);
}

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

DEVICE void empty_window(window_t* window, IN_SHARED uint* tally) {
    UNROLLED_FOR (uint piece = 0; piece < PIECES; ++piece) {
        const long sum = window->sums[piece];
        deposit(tally, sum < 0, sum < 0 ? -sum : sum, window->exponent - 1 + piece * PIECE_BITS);
        window->sums[piece] = 0;
    }
    window->items = 0;
}

// Keeps the largest exponent of the next batch in the upper half of the window.
DEVICE void place_window(window_t* window, uint largest, IN_SHARED uint* tally) {
    const bool fits = largest - window->exponent - WINDOW_EXPONENTS / 2 < WINDOW_EXPONENTS / 2;
    if ((!fits && largest > 0) || window->items + BATCH > WINDOW_ITEMS) {
        empty_window(window, tally);
        const uint end = min(largest + 3, (uint)INFINITE_EXPONENT);
        window->exponent = max(end, WINDOW_EXPONENTS + 1u) - WINDOW_EXPONENTS;
    }
    window->items += BATCH;
}

DEVICE bool is_in_window(const window_t* window, bits_t item) {
    return exponent_of(item) - window->exponent < WINDOW_EXPONENTS;
}

// Adds nothing of an item that lies outside it.
DEVICE void add_to_window(window_t* window, bits_t item) {
    const int scale = is_in_window(window, item) << ((exponent_of(item) - window->exponent) & 31);
    const int sign = -(int)is_negative(item);
    UNROLLED_FOR (uint piece = 0; piece < PIECES; ++piece) {
        const int part = (int)(significand_of(item) >> piece * PIECE_BITS) & ((1 << PIECE_BITS) - 1);
        window->sums[piece] += (long)scale * ((part ^ sign) - sign);
    }
}

DEVICE void add_batch(window_t* window, const real_t* items, IN_SHARED uint* tally) {
    uint largest = 0;
    uint below_least = ~0u; // zeros wrap round, and so do not count
    LANEWISE_FOR (uint k = 0; k < BATCH; ++k) {
        largest = max(largest, leading_bits(BITS_OF(items[k])));
        below_least = min(below_least, leading_bits(BITS_OF(items[k])) - 1);
    }
    place_window(window, largest >> EXPONENT_SHIFT, tally);
    LANEWISE_FOR (uint k = 0; k < BATCH; ++k)
        add_to_window(window, BITS_OF(items[k]));

    if (below_least >> EXPONENT_SHIFT >= window->exponent && largest >> EXPONENT_SHIFT < INFINITE_EXPONENT)
        return;
    LANEWISE_FOR (uint k = 0; k < BATCH; ++k)
        if (!is_in_window(window, BITS_OF(items[k]))) deposit_item(tally, BITS_OF(items[k]));
}

DEVICE void load_batch(const operands* io, tile_t tile, real_t* items) {
    if (tile.count == TILE_ITEMS) {
        FOR_EACH_ROW (row)
            load_value_pack(io, pack_start(tile, row * THREADS + thread_index()), items + row * PACK);
    } else {
        LANEWISE_FOR (uint k = 0; k < BATCH; ++k) {
            const uint i = k * THREADS + thread_index();
            items[k] = i < tile.count ? load_value(io, tile.first + i) : 0;
        }
    }
}

DEVICE void pass_on(IN_SHARED const uint* tally, GLOBAL uint* total) {
    ROLLED_FOR (uint word = thread_index(); word < TALLY_WORDS; word += THREADS) {
        uint next = word < 2 * DIGITS ? tally[word] : tally[word] != 0;
        ROLLED_FOR (uint digit = word; next != 0; ++digit)
            next = atomic_add_global(total + digit, next) > ~next;
    }
}

// `total` starts as zeros. A stretch is whole tiles.
KERNEL void tally_items(index_t n, uint stretch, GLOBAL uint* total, OPERANDS) {
    await_earlier_kernels();
    SHARED uint tally[TALLY_WORDS];
    const operands io = BIND_OPERANDS;
    ROLLED_FOR (uint word = thread_index(); word < TALLY_WORDS; word += THREADS)
        tally[word] = 0;
    block_barrier();

    window_t window = {{0}, 1, 0};
    const tile_t own = nth_chunk(block_index(), stretch, n);
    ROLLED_FOR (uint done = 0; done < own.count; done += TILE_ITEMS) {
        const tile_t tile = {own.first + done, live_among(done, TILE_ITEMS, own.count)};
        real_t items[BATCH];
        load_batch(&io, tile, items);
        if (ON_HOST || done + 2 * TILE_ITEMS <= own.count)
            prefetch_inputs(&io, tile.first + TILES_AHEAD * TILE_ITEMS, TILE_ITEMS);
        add_batch(&window, items, tally);
    }
    empty_window(&window, tally);
    block_barrier();
    pass_on(tally, total);
}
