// Reads the bands of a sparse matrix, which sparse/bands.hpp describes, and computes on them.
// Needs: sum_t, entry_t, item_t, column_t, load_own(), next_sum(), and unless the sums feed a fold,
// result_of() and store_target().
#include "thread/band_format.cl"
#include "thread/load_once.cl"

#define BAND_PARAMETERS                                                                                      \
    index_t rows, GLOBAL const span_t *spans, GLOBAL const column_t *columns, GLOBAL const entry_t *entries, \
        index_t own_count, GLOBAL const item_t *copies
#define BIND_BANDS(io) {columns, entries, load_own(io, 0), copies, (column_t)own_count}

typedef struct {
    GLOBAL const column_t* columns;
    GLOBAL const entry_t* entries;
    GLOBAL const item_t* own;
    GLOBAL const item_t* copies;
    column_t own_count;
} bands_t;

DEFINE_LOAD_ONCE(load_column_once, column_t)
DEFINE_LOAD_ONCE(load_entry_once, entry_t)

DEVICE diagonal_t diagonal_at(const bands_t* matrix, index_t step) {
    return ((GLOBAL const diagonal_t*)matrix->columns)[step];
}

// NO_COLUMN for padding. `lane` is the row's place in its band.
DEVICE column_t column_at(const bands_t* matrix, index_t step, index_t row, uint lane) {
    if (!HAS_DIAGONALS) return load_column_once(matrix->columns + step * BAND_LANES + lane);
    const diagonal_t diagonal = diagonal_at(matrix, step);
    return (diagonal.lanes >> lane & 1) != 0 ? (column_t)row + diagonal.offset : NO_COLUMN;
}

DEVICE void load_entry(const bands_t* matrix, index_t step, uint lane, entry_t* entry) {
#if HAS_ENTRIES
    *entry = load_entry_once(matrix->entries + step * BAND_LANES + lane);
#else
    *entry = 0;
#endif
}

// Padding reads the first item, so that the load needs no branch.
DEVICE item_t load_item(const bands_t* matrix, column_t column) {
    if (column == NO_COLUMN) column = 0;
    const bool is_copy = HAS_COPIES && column >= matrix->own_count;
    return (is_copy ? matrix->copies : matrix->own)[is_copy ? column - matrix->own_count : column];
}

DEVICE sum_t add_step(const operands* io, sum_t sum, bool is_live, const entry_t* entry, item_t item) {
    const sum_t next = next_sum(io, 0, sum, item, *entry);
    if (is_live) sum = next;
    return sum;
}

#if !IS_FED
DEVICE void finish_row(const operands* io, index_t row, sum_t sum) {
    store_target(io, row, result_of(io, row, sum));
}
#endif
