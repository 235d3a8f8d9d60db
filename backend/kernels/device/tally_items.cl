// Adds all the items to a tally, without rounding. Each block takes a stretch of them.
//
// Few items touch a tally. A thread adds those whose exponents lie in a window, just around its largest, in
// registers, at the cost of a multiplication of integers for each 27 bits. It empties the window into the
// block's tally when the largest items move out of it, or before it could overflow.
//
// The blocks add their tallies to a common one. The last to do so takes it out, and leaves zeros for the next
// launch.
// Needs: load_value(); what block/exact_tally.cl does; ROUNDS, or else store_word() for the tally itself.
#include "block/exact_tally.cl"
#include "thread/pack.cl"
#include "thread/ticket.cl"

#define BATCH (ROWS * PACK)
#define TILES_AHEAD 16
#define EXPONENT_SHIFT (IS_DOUBLE ? 21 : 24) // in the leading bits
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
    const uint offset = (leading_bits(item) >> EXPONENT_SHIFT) - window->exponent;
    const uint sign = -(uint)is_negative(item) | 1;
    const int scale = offset < WINDOW_EXPONENTS ? (int)(sign << (offset & 31)) : 0;
    UNROLLED_FOR (uint piece = 0; piece < PIECES; ++piece) {
        const int part = (int)(significand_of(item) >> piece * PIECE_BITS) & ((1 << PIECE_BITS) - 1);
        window->sums[piece] += (long)scale * part;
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

DEVICE void add_stretch(const operands* io, tile_t stretch, IN_SHARED uint* tally) {
    window_t window = {{0}, 1, 0};
    ROLLED_FOR (uint done = 0; done < stretch.count; done += TILE_ITEMS) {
        const tile_t tile = {stretch.first + done, live_among(done, TILE_ITEMS, stretch.count)};
        real_t items[BATCH];
        load_batch(io, tile, items);
        if (ON_HOST) prefetch_inputs(io, tile.first + TILES_AHEAD * TILE_ITEMS, TILE_ITEMS);
        add_batch(&window, items, tally);
    }
    empty_window(&window, tally);
}

// Each addition is waited for, since it may carry. So all are done when the block draws its ticket.
DEVICE void pass_on(IN_SHARED const uint* tally, GLOBAL uint* common) {
    FOR_OWN_WORDS (word) {
        uint next = word_of(tally, word);
        ROLLED_FOR (uint digit = word; next != 0; ++digit)
            next = atomic_add_global(common + digit, next) > ~next;
    }
}

DEVICE void take_out(GLOBAL uint* common, IN_SHARED uint* tally) {
    FOR_OWN_WORDS (word) {
        tally[word] = atomic_add_global(common + word, 0);
        if (tally[word] != 0) atomic_write_half(common + word, 0);
    }
}

// `common` is a tally and a counter of tickets, all zeros. A stretch is whole tiles.
KERNEL void tally_items(index_t n, uint stretch, GLOBAL uint* common, OPERANDS) {
    await_earlier_kernels();
    SHARED uint tally[TALLY_WORDS];
    SHARED bool is_last;
    const operands io = BIND_OPERANDS;
    const bool is_alone = block_count() == 1;
    clear_tally(tally);
    add_stretch(&io, nth_chunk(block_index(), stretch, n), tally);
    block_barrier();

    if (!is_alone) pass_on(tally, common);
    block_barrier();
    if (thread_index() == 0)
        is_last = is_alone || draw_ticket(common + TALLY_WORDS, block_count()) + 1 == block_count();
    block_barrier();
    if (is_last && !is_alone) take_out(common, tally);
    block_barrier();
#if ROUNDS
    if (is_last && thread_index() == 0) store_rounded(&io, tally);
#else
    FOR_OWN_WORDS (word)
        if (is_last) store_word(&io, word, word_of(tally, word));
#endif
}
