// An instance for each fold that is broadcast along its own row. A lane's share of the row is at most ROWS
// packs. Needs: OWN(load_item).
#include "block/fold_lanes.cl"

// Leaves the total in `io`, for the folds that follow. If it `keeps`, the lane's items stay in `kept`.
DEVICE void OWN(fold_row)(operands* io, team_t team, share_t own, uint live, OWN(acc_t) (*kept)[PACK],
                          bool keeps, IN_SHARED OWN(acc_t) * shared) {
    OWN(acc_t) items[ROWS][PACK];
    FOR_EACH_ROW (row) {
        OWN_PACK(load_item)(io, row < live ? (own.first + (coord_t)row * own.stride) * PACK : 0, items[row]);
        FOR_EACH_IN_PACK (k)
            if (keeps) kept[row][k] = items[row][k];
    }
    OWN(fold_packs)(io, items, live);
    io->OWN(total)[0] = OWN(fold_lanes)(io, items[0][0], team, shared);
}
