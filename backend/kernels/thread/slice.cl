// Reads the slices of a sparse matrix, which sparse/slices.hpp describes, and computes on them. The hooks
// take a sum, an entry and an item as scalar operands, which a thread sets in its own `io`.
// Needs: sum_t, entry_t, item_t, column_t, load_step(), load_value(), store_target(), and the slots.
#include "thread/load_once.cl"

#define OPERAND_AT(io, slot) (io)->arg##slot
#define OPERAND(io, slot) OPERAND_AT(io, slot)
#define NO_COLUMN (~(column_t)0)

#define SLICE_PARAMETERS                                                                                    \
    index_t rows, GLOBAL const uint2 *spans, GLOBAL const column_t *columns, GLOBAL const entry_t *entries, \
        index_t own_count, GLOBAL const item_t *copies
#define BIND_SLICES(io) {columns, entries, OPERAND(io, OWN_SLOT), copies, (column_t)own_count}

typedef struct {
    GLOBAL const column_t* columns;
    GLOBAL const entry_t* entries;
    GLOBAL const item_t* own;
    GLOBAL const item_t* copies;
    column_t own_count;
} slices_t;

// The column of row r is r + offset, which may wrap around.
typedef struct __attribute__((aligned(2 * sizeof(column_t)))) {
    column_t offset;
    column_t lanes;
} diagonal_t;

DEFINE_LOAD_ONCE(load_column_once, column_t)
DEFINE_LOAD_ONCE(load_entry_once, entry_t)

DEVICE diagonal_t diagonal_at(const slices_t* matrix, index_t step) {
    return ((GLOBAL const diagonal_t*)matrix->columns)[step];
}

// NO_COLUMN for padding. `lane` is the row's place in its slice.
DEVICE column_t column_at(const slices_t* matrix, index_t step, index_t row, uint lane) {
    if (!HAS_DIAGONALS) return load_column_once(matrix->columns + step * SLICE_LANES + lane);
    const diagonal_t diagonal = diagonal_at(matrix, step);
    return (diagonal.lanes >> lane & 1) != 0 ? (column_t)row + diagonal.offset : NO_COLUMN;
}

DEVICE void load_entry(const slices_t* matrix, index_t step, uint lane, entry_t* entry) {
    if (HAS_ENTRIES) *entry = load_entry_once(matrix->entries + step * SLICE_LANES + lane);
}

// Padding reads the first item, so that the load needs no branch.
DEVICE item_t load_item(const slices_t* matrix, column_t column) {
    if (column == NO_COLUMN) column = 0;
    const bool is_copy = HAS_COPIES && column >= matrix->own_count;
    return (is_copy ? matrix->copies : matrix->own)[is_copy ? column - matrix->own_count : column];
}

DEVICE sum_t add_step(operands* io, sum_t sum, bool is_live, const entry_t* entry, item_t item) {
    OPERAND(io, 0) = sum;
#if HAS_ENTRIES
    OPERAND(io, 1) = *entry;
#endif
    OPERAND(io, ITEM_SLOT) = item;
    const sum_t next = load_step(io, 0);
    if (is_live) sum = next;
    return sum;
}

DEVICE void finish_row(operands* io, index_t row, sum_t sum) {
    OPERAND(io, RESULT_SLOT) = sum;
    store_target(io, row, load_value(io, row));
}
