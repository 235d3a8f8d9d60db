// Moves the values of a sparse matrix into its bands, and out again. A value is so many words, so its type
// need not be known. One task per lane.
// Needs: what thread/stored_entries.cl does; word_t and WORDS.
#include "thread/stored_entries.cl"

typedef struct {
    word_t words[WORDS];
} value_t;

// Padding is never used, but zeros are the quickest to multiply. `twins` may be null.
KERNEL void fill_entries(STORED_PARAMETERS, GLOBAL const number_t* twins, GLOBAL const value_t* values,
                         GLOBAL value_t* entries) {
    FOR_EACH_TASK (lane, (lanes + BAND_LANES - 1) / BAND_LANES * BAND_LANES) {
        if (twins && twins[lane / BAND_LANES] != lane / BAND_LANES) continue;
        index_t taken = 0;
        FOR_EACH_SLOT (slot, lane) {
            value_t value = {{0}};
            if (local_column(has_diagonals, columns, slot, lane) != NO_COLUMN) {
                value = values[GIVEN_PLACE(lane, taken)];
                ++taken;
            }
            entries[slot] = value;
        }
    }
}

// Lists the entries as those of the transpose: a key is the column, and below it the row.
KERNEL void list_transposed(STORED_PARAMETERS, GLOBAL const value_t* entries, uint row_bits,
                            GLOBAL ulong* keys, GLOBAL value_t* values) {
    FOR_EACH_TASK (lane, lanes) {
        index_t taken = 0;
        FOR_EACH_SLOT (slot, lane) {
            const column_t column = local_column(has_diagonals, columns, slot, lane);
            if (column == NO_COLUMN) continue;
            const index_t place = GIVEN_PLACE(lane, taken);
            keys[place] = (ulong)COLUMN_OF(column) << row_bits | ROW_OF(lane);
            values[place] = entries[slot];
            ++taken;
        }
    }
}
