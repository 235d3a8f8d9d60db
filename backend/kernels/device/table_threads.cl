// Tables of few slots on a GPU, for any operator. Each thread folds a stretch of items, in order, into a
// table of its own in shared memory; then the block folds those tables, in order, into one.
// Needs: what table_items.cl does; SLOTS, the most that a table has; INTERLEAVES, whether the threads of a
// block take the items of their stretches in turn, which only an operator that commutes allows.
#include "thread/table_items.cl"

#define MARK_WORDS ((SLOTS + 31) / 32)

// A thread's table is a column, so that the threads of a warp use different banks.
typedef struct {
    acc_t totals[SLOTS][THREADS];
    uint marks[MARK_WORDS][THREADS]; // a bit for each slot that has an item
} thread_tables;

struct table_t {
    slot_t slots;
    IN_SHARED thread_tables* shared;
};

DEVICE void add_to_table(const table_t* table, slot_t slot, acc_t value) {
    if (slot >= table->slots) return;
    IN_SHARED acc_t* total = &table->shared->totals[slot][thread_index()];
    IN_SHARED uint* marks = &table->shared->marks[slot / 32][thread_index()];
    if (*marks >> slot % 32 & 1)
        value = combine(*total, value);
    else
        *marks |= 1u << slot % 32;
    *total = value;
}

KERNEL void table_threads(index_t n, index_t stretch, index_t slots, index_t pitch, GLOBAL acc_t* totals,
                          GLOBAL uchar* marks, OPERANDS) {
    SHARED thread_tables shared;
    const operands io = BIND_OPERANDS;
    const table_t table = {(slot_t)slots, &shared};

    UNROLLED_FOR (uint word = 0; word < MARK_WORDS; ++word)
        shared.marks[word][thread_index()] = 0;
    if (INTERLEAVES)
        add_stretch(&io, &table, block_index(), stretch * THREADS, n, thread_index(), THREADS);
    else
        add_stretch(&io, &table, (index_t)block_index() * THREADS + thread_index(), stretch, n, 0, 1);
    block_barrier();

    for (uint slot = thread_index(); slot < slots; slot += THREADS) {
        acc_t total;
        bool marked = false;
        for (uint thread = 0; thread < THREADS; ++thread) {
            if (!(shared.marks[slot / 32][thread] >> slot % 32 & 1)) continue;
            const acc_t next = shared.totals[slot][thread];
            total = marked ? combine(total, next) : next;
            marked = true;
        }
        if (marked) totals[block_index() * pitch + slot] = total;
        marks[block_index() * pitch + slot] = marked;
    }
}
