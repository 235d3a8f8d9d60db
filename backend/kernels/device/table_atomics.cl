// Tables of integers on a GPU, for the operators whose result cannot depend on order: the sum, and the
// maximum of unsigned words. The table starts as zeros. Each block gathers a stretch of items in cells of
// shared memory, and adds those to the table at the end.
//
// If DIRECT, a block's cells stand for a window of the slots, and one block per window reads each stretch.
// Few slots get several cells each, so that the threads of a warp do not collide. Otherwise the cells are a
// cache: the first slot to reach one keeps it, and the others go straight to the table. Frequent slots come
// early, so only rare ones do that.
//
// Needs: what table_items.cl does; IS_SUM; CELLS; MARKS, whether to mark the slots that get an item;
//        FEW_SLOTS, whether each lane of a warp has a cell for every slot, and one for items that have none.
#include "thread/table_items.cl"

#define WORDS (sizeof(acc_t) / sizeof(uint))
#define HAS_OWNERS (MARKS || !DIRECT)

// Returns the earlier low word. A sum of two words takes two additions, whose carries come right in the end.
#define DEFINE_UPDATE(space, SPACE)                                              \
    DEVICE uint update_##space(SPACE uint* words, acc_t value) {                 \
        if (!IS_SUM) return atomic_max_##space(words, (uint)value);              \
        const uint earlier = atomic_add_##space(words, (uint)value);             \
        const uint high = (uint)((ulong)value >> 32) + ((uint)value > ~earlier); \
        if (WORDS == 2 && high != 0) atomic_add_##space(words + 1, high);        \
        return earlier;                                                          \
    }
DEFINE_UPDATE(global, GLOBAL)
DEFINE_UPDATE(shared, IN_SHARED)

typedef struct {
    acc_t totals[CELLS];
    uint owners[HAS_OWNERS ? CELLS : 1]; // 0 while a cell has no item; in a cache, its slot plus 1
} block_cells;

struct table_t {
    slot_t first;    // of the window
    slot_t slots;    // in the window
    uint copy_shift; // a slot has 2^copy_shift cells
    IN_SHARED block_cells* shared;
    GLOBAL acc_t* totals;
    GLOBAL uchar* marks;
};

DEVICE void add_to_totals(const table_t* table, slot_t slot, acc_t value) {
    const uint earlier = update_global((GLOBAL uint*)(table->totals + slot), value);
    if (MARKS && earlier == 0) table->marks[slot] = 1;
}

DEVICE uint cell_of(const table_t* table, uint place, uint copy) {
    const uint shift = FEW_SLOTS ? 5 : table->copy_shift;
    return place << shift | (copy & ((1u << shift) - 1));
}

DEVICE void add_to_table(const table_t* table, slot_t slot, acc_t value) {
#if DIRECT
    const slot_t place = FEW_SLOTS ? min(slot, table->slots) : slot - table->first;
    if (!FEW_SLOTS && place >= table->slots) return;
    const uint cell = cell_of(table, place, thread_index());
    if (MARKS) table->shared->owners[cell] = 1;
    update_shared((IN_SHARED uint*)&table->shared->totals[cell], value);
#else
    if (slot >= table->slots) return;
    const uint cell = (ulong)((uint)slot * 0x9e3779b9u) * CELLS >> 32;
    const uint owner = slot < ~0u ? atomic_claim_shared(&table->shared->owners[cell], slot + 1) : ~0u;
    if (owner == 0 || (owner == slot + 1 && slot < ~0u))
        update_shared((IN_SHARED uint*)&table->shared->totals[cell], value);
    else
        add_to_totals(table, slot, value);
#endif
}

// Adds the cells at `place` to the table. Each thread starts from another copy, and so from another bank.
DEVICE void flush_cells(const table_t* table, uint place) {
    acc_t total = 0;
    uint owner = 0;
    for (uint copy = 0; copy < 1u << table->copy_shift; ++copy) {
        const uint cell = cell_of(table, place, place + copy);
        total = combine(total, table->shared->totals[cell]);
        if (HAS_OWNERS) owner |= table->shared->owners[cell];
    }
    if (owner != 0 || total != 0) add_to_totals(table, DIRECT ? table->first + place : owner - 1, total);
}

KERNEL void table_atomics(index_t n, index_t stretch, index_t slots, uint windows, uint copy_shift,
                          GLOBAL acc_t* totals, GLOBAL uchar* marks, OPERANDS) {
    SHARED block_cells shared;
    const operands io = BIND_OPERANDS;
    const uint first = block_index() % windows * CELLS;
    const uint places = min(slots - first, (index_t)CELLS);
    const table_t table = {first, DIRECT ? places : (slot_t)slots, copy_shift, &shared, totals, marks};

    for (uint cell = thread_index(); cell < (places + FEW_SLOTS) << copy_shift; cell += THREADS) {
        shared.totals[cell] = 0;
        if (HAS_OWNERS) shared.owners[cell] = 0;
    }
    block_barrier();
    add_stretch(&io, &table, block_index() / windows, stretch, n, thread_index(), THREADS);
    block_barrier();
    for (uint place = thread_index(); place < places; place += THREADS)
        flush_cells(&table, place);
}
