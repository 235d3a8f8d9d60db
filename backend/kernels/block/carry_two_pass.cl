// Carries for a scan whose blocks never wait for each other: a reduce pass and a scan of its totals have left
// the fold of everything through each tile. carry_look_back.cl describes these functions.
#include "block/tile.cl"

typedef struct {
    GLOBAL const acc_t* summaries;
    uint summary_count;
    GLOBAL const acc_t* through_tile;
} carry_source;

DEVICE uint take_tile(const carry_source* source, IN_SHARED uint* unused) {
    return block_index();
}

DEVICE void offer_total(const operands* io, const carry_source* source, uint number, acc_t total) {}

DEVICE carry_t find_carry(const operands* io, const carry_source* source, uint number, acc_t total) {
    if (number == 0) return initial_carry(io, source->summaries, source->summary_count);
    return carry_of(source->through_tile[number - 1]);
}

DEVICE bool can_skip_carry(uint number) {
    return true;
}

#define CARRY_PARAMETERS GLOBAL const acc_t* through_tile
#define BIND_CARRY_PARAMETERS through_tile
