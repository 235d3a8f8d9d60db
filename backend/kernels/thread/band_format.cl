// How the bands of a sparse matrix lie in memory; see sparse/bands.hpp.
// Needs: column_t.
#define NO_COLUMN (~(column_t)0)

// The steps of a band.
typedef struct __attribute__((aligned(8))) {
    uint begin;
    uint end;
} span_t;

// The column of row r is r + offset, which may wrap around.
typedef struct __attribute__((aligned(2 * sizeof(column_t)))) {
    column_t offset;
    column_t lanes;
} diagonal_t;
