// Reads the keys once, and finds for every digit value in every place how many keys have a lower one. Each
// block takes many tiles, fewer than 2^32 keys in all, and adds its own running sums to the board's.
// Needs: key_t, load_key(); COPIES of each counter, among which the lanes spread to avoid bank conflicts.
#include "block/digit_sums.cl"
#include "thread/digit_board.cl"

DEVICE void count_key(key_t key, IN_SHARED uint* counters) {
    UNROLLED_FOR (uint place = 0; place < KEY_DIGITS; ++place)
        atomic_add_shared(
            counters + (place * RADIX + digit_of(key, 8 * place)) * COPIES + thread_index() % COPIES, 1);
}

DEVICE void count_tile(const operands* io, tile_t tile, IN_SHARED uint* counters) {
    if (tile.count == TILE_ITEMS) {
        key_t keys[ROWS][PACK];
        FOR_EACH_ROW (row)
            load_key_pack(io, pack_start(tile, row * THREADS + thread_index()), keys[row]);
        FOR_EACH_ROW (row)
            FOR_EACH_IN_PACK (k)
                count_key(keys[row][k], counters);
    } else {
        ROLLED_FOR (uint i = thread_index(); i < tile.count; i += THREADS)
            count_key(load_key(io, tile.first + i), counters);
    }
}

KERNEL void count_all_digits(index_t n, GLOBAL digit_board* board, OPERANDS) {
    await_earlier_kernels();
    SHARED uint counters[KEY_DIGITS * RADIX * COPIES];
    SHARED digit_sums_storage sums;
    const operands io = BIND_OPERANDS;

    for (uint i = thread_index(); i < KEY_DIGITS * RADIX * COPIES; i += THREADS)
        counters[i] = 0;
    block_barrier();
    for (uint number = block_index(); (index_t)number * TILE_ITEMS < n; number += block_count())
        count_tile(&io, nth_tile(number, n), counters);

    ROLLED_FOR (uint place = 0; place < KEY_DIGITS; ++place) {
        block_barrier();
        uint count = 0;
        UNROLLED_FOR (uint copy = 0; copy < COPIES; ++copy)
            if (has_digit()) count += counters[(place * RADIX + thread_index()) * COPIES + copy];
        const uint lower = sum_below(&io, count, &sums);
        if (has_digit()) add_wide(&board->starts[place][thread_index()], lower);
    }
}
