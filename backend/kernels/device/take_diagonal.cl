// Takes the diagonal of a sparse matrix. Each lane adds up those of its entries that lie on it, and then each
// row adds up its lanes.
// Needs: what thread/stored_entries.cl does; value_t, load_zero(), and add() if CAN_ADD.
#include "thread/stored_entries.cl"

// Values that cannot be added are reported, by the greatest complement of a row that has two.
DEVICE void add_to_sum(const operands* io, value_t* sum, uchar* has_sum, value_t value, index_t row,
                       GLOBAL uint* repeated) {
#if CAN_ADD
    if (*has_sum) value = add(io, *sum, value);
#else
    if (*has_sum) atomic_max_global(repeated, ~(uint)min(row, (index_t)UINT_MAX - 1));
#endif
    *sum = value;
    *has_sum = 1;
}

KERNEL void diagonal_of_lanes(STORED_PARAMETERS, GLOBAL const value_t* entries, GLOBAL value_t* sums,
                              GLOBAL uchar* have_sums, GLOBAL uint* repeated, OPERANDS) {
    const operands io = BIND_OPERANDS;
    FOR_EACH_TASK (lane, lanes) {
        value_t sum = load_zero(&io, 0);
        uchar has_sum = 0;
        const index_t row = ROW_OF(lane);
        FOR_EACH_SLOT (slot, lane) {
            const column_t column = local_column(has_diagonals, columns, slot, lane);
            if (column != NO_COLUMN && COLUMN_OF(column) == row)
                add_to_sum(&io, &sum, &has_sum, entries[slot], row, repeated);
        }
        sums[lane] = sum;
        have_sums[lane] = has_sum;
    }
}

// Row r has the pieces from first_pieces[r] up to those of the next.
KERNEL void diagonal_of_rows(index_t rows, index_t first_row, GLOBAL const number_t* first_pieces,
                             GLOBAL const number_t* lane_of_piece, GLOBAL const value_t* sums,
                             GLOBAL const uchar* have_sums, GLOBAL value_t* diagonal, GLOBAL uint* repeated,
                             OPERANDS) {
    const operands io = BIND_OPERANDS;
    FOR_EACH_TASK (row, rows) {
        value_t sum = load_zero(&io, 0);
        uchar has_sum = 0;
        ROLLED_FOR (number_t piece = first_pieces[row]; piece < first_pieces[row + 1]; ++piece)
            if (have_sums[lane_of_piece[piece]])
                add_to_sum(&io, &sum, &has_sum, sums[lane_of_piece[piece]], first_row + row, repeated);
        diagonal[row] = sum;
    }
}
