// Takes items to the slots of a table. The file that includes this one says what a table is.
// Needs: acc_t, combine(), load_value(); slot_t, load_slot().
typedef struct table_t table_t;

// Ignores a slot that lies outside the table.
DEVICE void add_to_table(const table_t* table, slot_t slot, acc_t value);

// Updates of one slot wait for each other, so a pack whose items share a slot makes only one.
DEVICE void add_pack_to_table(const table_t* table, const slot_t* slots, const acc_t* values) {
    slot_t differences = 0;
    FOR_EACH_IN_PACK (k)
        differences |= slots[k] ^ slots[0];

    if (differences == 0) {
        acc_t total = values[0];
        UNROLLED_FOR (uint k = 1; k < PACK; ++k)
            total = combine(total, values[k]);
        add_to_table(table, slots[0], total);
    } else {
        FOR_EACH_IN_PACK (k)
            add_to_table(table, slots[k], values[k]);
    }
}

// Adds the items of the stretch with this number. `threads` threads share them; a lone one goes in order.
DEVICE void add_stretch(const operands* io, const table_t* table, index_t number, index_t stretch, index_t n,
                        uint thread, uint threads) {
    const index_t end = min((number + 1) * stretch, n);
    index_t i = min(number * stretch, end);
    for (; i + threads * ROWS * PACK <= end; i += threads * ROWS * PACK) {
        slot_t slots[ROWS][PACK];
        acc_t values[ROWS][PACK];
        FOR_EACH_ROW (row) {
            load_slot_pack(io, i + (row * threads + thread) * PACK, slots[row]);
            load_value_pack(io, i + (row * threads + thread) * PACK, values[row]);
        }
        if (ON_HOST) prefetch_inputs(io, i + 64 * PACK, PACK);
        FOR_EACH_ROW (row)
            add_pack_to_table(table, slots[row], values[row]);
    }
#if THREADS > 1
    // Each round of a rolled loop waits for memory, so the rest goes in packs too.
    const index_t packs_end = end - (end - i) % PACK;
    ROLLED_FOR (i += thread * PACK; i < packs_end; i += threads * PACK) {
        slot_t slots[PACK];
        acc_t values[PACK];
        load_slot_pack(io, i, slots);
        load_value_pack(io, i, values);
        add_pack_to_table(table, slots, values);
    }
    i = packs_end;
#endif
    ROLLED_FOR (i += thread; i < end; i += threads)
        add_to_table(table, load_slot(io, i), load_value(io, i));
}
