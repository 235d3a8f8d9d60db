// Gives the columns of one partition of a sparse matrix their local numbers; see sparse/column_map.hpp.
// Needs: number_t.
#include "thread/tasks.cl"

#define COLUMN_PARAMETERS                                                                \
    index_t entries, GLOBAL const number_t *given, index_t first_own, index_t own_count, \
        GLOBAL number_t *by_column

// Marks the columns that are read in copies. It looks first if `by_column` has counts that must stay, and on
// a CPU, whose cores would otherwise fight over the marks.
KERNEL void mark_copies(COLUMN_PARAMETERS, uint has_counts) {
    const bool looks_first = has_counts || ON_HOST;
    FOR_EACH_TASK (entry, entries) {
        const number_t column = given[entry];
        if (column - first_own >= own_count && (!looks_first || by_column[column] == 0))
            by_column[column] = 1;
    }
}

KERNEL void number_copies(COLUMN_PARAMETERS, index_t copies, GLOBAL const number_t* copied) {
    FOR_EACH_TASK (copy, copies)
        by_column[copied[copy]] = own_count + copy;
}

KERNEL void renumber_columns(COLUMN_PARAMETERS, GLOBAL number_t* local_columns) {
    FOR_EACH_TASK (entry, entries) {
        const number_t column = given[entry];
        local_columns[entry] = column - first_own < own_count ? column - first_own : by_column[column];
    }
}

// A key is the entry's row, and below it the local column, which is that of a copy.
KERNEL void key_entries(COLUMN_PARAMETERS, index_t rows, GLOBAL const number_t* firsts, uint column_bits,
                        GLOBAL ulong* keys) {
    index_t row = 0;
    index_t row_end = 0;
    FOR_EACH_TASK (entry, entries) {
        if (entry >= row_end) {
            row = last_not_above(firsts, rows, entry);
            row_end = row + 1 < rows ? firsts[row + 1] : entries;
        }
        keys[entry] = row << column_bits | by_column[given[entry]];
    }
}
