// Carries for a scan in one pass: each block posts its tile's total, and folds those of the tiles before it.
// It relies on a block that has started continuing to run.
//
// Either way of finding carries gives:
//   carry_source     where they come from
//   take_tile        numbers the block's tile; the whole block calls it
//   offer_total      is called by the first thread, as early as possible
//   find_carry       is called by the first warp, and its first lane gets the result
//   can_skip_carry   whether a tile that needs no carry may leave find_carry out
#include "block/start_order.cl"
#include "block/tile.cl"
#include "warp/look_back.cl"

typedef struct {
    GLOBAL const acc_t* summaries;
    uint summary_count;
    board_t board;
} carry_source;

DEVICE uint take_tile(const carry_source* source, IN_SHARED uint* ticket) {
    return start_order(ticket_counter(source->board), ticket);
}

// The first tile posts the partition's carry as part of its own total.
DEVICE void offer_total(const operands* io, const carry_source* source, uint number, acc_t total) {
    if (number == 0) total = after(io, initial_carry(io, source->summaries, source->summary_count), total);
    post(source->board, number, POSTED_TOTAL, total);
}

DEVICE carry_t find_carry(const operands* io, const carry_source* source, uint number, acc_t total) {
    if (number == 0) return initial_carry(io, source->summaries, source->summary_count);
    return carry_of(look_back(io, source->board, number, block_count(), total).value);
}

DEVICE bool can_skip_carry(uint number) {
    return !ends_span(number);
}

#define CARRY_PARAMETERS GLOBAL ulong *status, uint epoch
#define BIND_CARRY_PARAMETERS {status, epoch}
