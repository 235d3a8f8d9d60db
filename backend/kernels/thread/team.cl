// The threads that fold the items of one result.
// Needs: IN_ORDER unless the operators commute.
#include "thread/places.cl"

typedef struct {
    int lane;
    int lanes;
    int live;  // so many lanes have items
    int pitch; // between the threads of two lanes
} team_t;

// The packs of one lane are `first`, `first + stride`..., up to `end`.
typedef struct {
    coord_t first;
    coord_t stride;
    coord_t end;
} share_t;

// Lanes take turns with the packs [begin, end), or else each takes `each` that follow one another.
DEVICE share_t share_out(team_t* team, coord_t begin, coord_t end, coord_t each, bool in_order) {
    team->live = in_order ? (end - begin + each - 1) / each : lesser(team->lanes, end - begin);
    const coord_t first = begin + team->lane * (in_order ? each : 1);
    const share_t own = {first, in_order ? 1 : team->lanes,
                         team->lane >= team->live ? first
                         : in_order               ? lesser(end, first + each)
                                                  : end};
    return own;
}

// How many of the next ROWS packs exist.
DEVICE uint live_rows(share_t own) {
    uint live = 0;
    FOR_EACH_ROW (row)
        live += own.first + (coord_t)row * own.stride < own.end;
    return live;
}
