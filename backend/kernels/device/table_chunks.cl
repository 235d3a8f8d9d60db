// Folds each stretch of items, in order, into a table of its own. One thread per stretch.
// Needs: what table_items.cl does; MARKS, whether to mark the slots that get an item. Without marks, totals
// start from zero.
#include "thread/table_items.cl"

struct table_t {
    slot_t slots;
    GLOBAL acc_t* totals;
    GLOBAL uchar* marks;
};

DEVICE void add_to_table(const table_t* table, slot_t slot, acc_t value) {
    if (slot >= table->slots) return;
    if (!MARKS || table->marks[slot])
        value = combine(table->totals[slot], value);
    else
        table->marks[slot] = 1;
    table->totals[slot] = value;
}

KERNEL void table_chunks(index_t n, index_t stretch, index_t slots, index_t pitch, GLOBAL acc_t* totals,
                         GLOBAL uchar* marks, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const index_t first = block_index() * pitch;
    const table_t table = {(slot_t)slots, totals + first, MARKS ? marks + first : marks};

    for (index_t slot = 0; slot < slots; ++slot) {
#if MARKS
        table.marks[slot] = 0;
#else
        table.totals[slot] = 0;
#endif
    }
    add_stretch(&io, &table, block_index(), stretch, n, 0, 1);
}
