// Destinations for a radix pass in one sweep (Adinets and Merrill, 2022): for each digit value, a thread
// posts its tile's count and adds up those of the tiles before it. It relies on a block that has started
// continuing to run.
//
// Either way of finding destinations gives:
//   destinations     where they come from
//   take_tile        numbers the block's tile; the whole block calls it
//   offer_count      is called by each digit's thread, as early as possible
//   find_start       gives that thread the index at which the tile's keys with its digit go
#include "block/start_order.cl"
#include "thread/digit_board.cl"

#define WINDOW (HAS_VALUES ? 2 : 4) // words that are read at once, since each read waits for the L2 cache

typedef struct {
    GLOBAL digit_board* board;
    uint pass;
} destinations;

DEVICE uint take_tile(destinations places, IN_SHARED uint* ticket) {
    return start_order(places.board->tickets + places.pass, ticket);
}

DEVICE void offer_count(destinations places, uint tile, uint count) {
    if (tile > 0)
        post_count(digit_word(places.board, tile, thread_index()), TILE_COUNT, count);
    else
        post_count(digit_word(places.board, 0, thread_index()), prefix_status(places.pass), count);
}

DEVICE count_t count_before(destinations places, uint tile) {
    count_t sum = 0;
    for (;;) {
        count_t words[WINDOW];
        UNROLLED_FOR (uint w = 0; w < WINDOW; ++w)
            words[w] = peek_count(digit_word(places.board, max(tile, w + 1) - (w + 1), thread_index()));
        UNROLLED_FOR (uint w = 0; w < WINDOW; ++w) {
            if (words[w] % 4 == prefix_status(places.pass)) return sum + words[w] / 4;
            if (words[w] % 4 != TILE_COUNT) break;
            sum += words[w] / 4;
            --tile;
        }
    }
}

DEVICE count_t find_start(destinations places, uint tile, uint shift, uint count) {
    const wide_counter lower = places.board->starts[shift / 8][thread_index()];
    count_t earlier = 0;
    if (tile > 0) {
        earlier = count_before(places, tile);
        post_count(digit_word(places.board, tile, thread_index()), prefix_status(places.pass),
                   earlier + count);
    }
    return (count_t)((ulong)lower.high << 32 | lower.low) + earlier;
}

#define DESTINATION_PARAMETERS GLOBAL digit_board *board, uint pass
#define BIND_DESTINATIONS {board, pass}
