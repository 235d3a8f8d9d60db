// How the blocks of a fold along axes share it. The space has KEPT axes that tell the results apart, and the
// folded ones: after those if FOLDS_LAST, and otherwise before them. A *spot* is a result, or a pack of them,
// and a *step* an item, or a pack of items, that goes into it.
//
// A block takes a group of spots and a stretch of their steps. If there are several stretches, it leaves its
// totals in `later`, and the kernel runs again with those as `earlier`.
#include "thread/places.cl"

#define FIRST_KEPT (FOLDS_LAST ? 0 : AXES - KEPT)
#define FIRST_FOLDED (FOLDS_LAST ? KEPT : 0)

typedef struct {
    coord_t spots;
    coord_t steps;
    coord_t group;   // spots of a block
    coord_t stretch; // steps of a block
    coord_t lanes;   // threads for each spot
    coord_t each;    // steps of a lane
    coord_t has_earlier;
    coord_t has_later;
    divisor_t groups;
    divisor_t neighbours; // the lanes of a team if FOLDS_LAST, and otherwise the teams
} grid_t;

DEVICE void go_to_spot(operands* io, const space_t* space, coord_t spot) {
    go_to(io, space, FIRST_KEPT, FIRST_KEPT + KEPT, spot);
}

DEVICE void go_to_step(operands* io, const space_t* space, coord_t step) {
    go_to(io, space, FIRST_FOLDED, FIRST_FOLDED + AXES - KEPT, step);
}
