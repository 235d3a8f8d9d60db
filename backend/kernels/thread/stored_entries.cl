// Goes through the entries that one lane of a band holds, for the kernels that change or export a matrix.
// Needs: number_t, column_t.
#include "thread/band_format.cl"
#include "thread/tasks.cl"

// As stored_arguments() lists them. Any pointer from `team_sizes` on may be null.
#define STORED_PARAMETERS                                                                                  \
    index_t lanes, uint has_diagonals, GLOBAL const span_t *spans, GLOBAL const column_t *columns,         \
        GLOBAL const number_t *firsts, GLOBAL const ushort *team_sizes, GLOBAL const number_t *owners,     \
        GLOBAL const number_t *order, GLOBAL const number_t *copied, index_t own_count, index_t first_own, \
        index_t first_row

// A slot is a place among the bands' entries.
#define FOR_EACH_SLOT(slot, lane)                                                                            \
    ROLLED_FOR (index_t slot = (index_t)spans[(lane) / BAND_LANES].begin * BAND_LANES + (lane) % BAND_LANES, \
                end_slot = (index_t)spans[(lane) / BAND_LANES].end * BAND_LANES;                             \
                slot < end_slot; slot += BAND_LANES)

// NO_COLUMN for padding.
DEVICE column_t local_column(uint has_diagonals, GLOBAL const column_t* columns, index_t slot, index_t lane) {
    if (!has_diagonals) return columns[slot];
    const diagonal_t diagonal = ((GLOBAL const diagonal_t*)columns)[slot / BAND_LANES];
    return (diagonal.lanes >> lane % BAND_LANES & 1) != 0 ? (column_t)lane + diagonal.offset : NO_COLUMN;
}

// These give numbers that count through the whole matrix.
#define ROW_OF(lane) (first_row + (owners ? owners[lane] : (lane)))
#define COLUMN_OF(number) ((number) < own_count ? first_own + (number) : copied[(number) - own_count])

// The place of the lane's k-th entry among those that the partition was built from.
#define SORTED_PLACE(lane, k) (firsts[lane] + (k) * (team_sizes ? team_sizes[lane] : 1))
#define GIVEN_PLACE(lane, k) (order ? order[SORTED_PLACE(lane, k)] : SORTED_PLACE(lane, k))
