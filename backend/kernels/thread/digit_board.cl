// What the blocks of a one-sweep sort tell each other. The board is cleared once, before the keys are
// counted.
// Needs: count_t, an unsigned integer with two bits to spare; key_t.
#include "thread/radix_key.cl"
#include "thread/status_word.cl"

typedef struct {
    uint low;
    uint high;
} wide_counter;

// A word for each digit value of each tile follows it.
typedef struct {
    wide_counter starts[KEY_DIGITS][RADIX]; // how many keys have a lower digit, in each place
    uint tickets[32];                       // one for each pass
} digit_board;

DEVICE void add_wide(GLOBAL wide_counter* counter, uint amount) {
    if (atomic_add_global(&counter->low, amount) + amount < amount) atomic_add_global(&counter->high, 1);
}

// A word is a count above two bits of status. Each pass leaves a prefix in every word, so the next pass marks
// its own prefixes differently, and reads those as nothing.
#define TILE_COUNT 1

DEVICE uint prefix_status(uint pass) {
    return 2 + pass % 2;
}

DEVICE GLOBAL count_t* digit_word(GLOBAL digit_board* board, uint tile, uint digit) {
    return (GLOBAL count_t*)(board + 1) + digit + (index_t)tile * RADIX;
}

DEVICE void post_count(GLOBAL count_t* to, uint status, count_t count) {
    const ulong word = count << 2 | status;
    if (sizeof(count_t) == 4)
        write_status_half((GLOBAL uint*)to, (uint)word);
    else
        write_status_words((GLOBAL ulong*)to, 1, &word);
}

DEVICE count_t peek_count(GLOBAL count_t* from) {
    if (sizeof(count_t) == 4) return read_status_half((GLOBAL uint*)from);
    ulong word;
    read_status_words((GLOBAL ulong*)from, 1, &word);
    return word;
}
