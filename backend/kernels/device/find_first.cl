// Finds the first item that is not zero, and stops soon after it. Blocks draw the stretches in order, by
// ticket. So when one finds an item, every earlier stretch has been drawn, and it can withdraw all the other
// tickets. Timing decides which later items are found too, but the first is always among the blocks' results.
// Needs: condition_t, load_condition().
#define NOWHERE (~(index_t)0)

// The first among this thread's packs.
DEVICE index_t first_in_stretch(const operands* io, index_t begin, index_t size) {
    index_t i = thread_index() * PACK;
    for (; i + (ROWS - 1) * THREADS * PACK + PACK <= size; i += TILE_ITEMS) {
        condition_t items[ROWS][PACK];
        uint is_here = 0;
        FOR_EACH_ROW (row)
            load_condition_pack(io, begin + i + row * THREADS * PACK, items[row]);
        FOR_EACH_ROW (row)
            FOR_EACH_IN_PACK (k)
                is_here |= items[row][k] != 0;
        if (!is_here) continue;

        uint nearest = TILE_ITEMS;
        FOR_EACH_ROW (row)
            FOR_EACH_IN_PACK (k)
                if (items[row][k] != 0) nearest = min(nearest, (uint)(row * THREADS * PACK + k));
        return begin + i + nearest;
    }
    ROLLED_FOR (; i < size; i += THREADS * PACK)
        ROLLED_FOR (index_t place = i; place < min(i + PACK, size); ++place)
            if (load_condition(io, begin + place) != 0) return begin + place;
    return NOWHERE;
}

// A block's result counts from `offset`, or is `missing`. The counter of the tickets starts at 0.
KERNEL void find_first(index_t n, index_t stretch, uint stretches, index_t offset, index_t missing,
                       GLOBAL uint* counter, GLOBAL index_t* results, OPERANDS) {
    SHARED index_t finds[THREADS];
    SHARED uint finders;
    SHARED uint ticket;
    const operands io = BIND_OPERANDS;
    if (thread_index() == 0) {
        finders = 0;
        ticket = atomic_count(counter);
    }
    block_barrier();

    while (ticket < stretches) {
        const index_t begin = ticket * stretch;
        const index_t found = first_in_stretch(&io, begin, min(stretch, n - begin));
        if (found != NOWHERE) finds[atomic_add_shared(&finders, 1)] = found;
        block_barrier();
        if (thread_index() == 0) ticket = finders == 0 ? atomic_count(counter) : stretches;
        block_barrier();
    }

    if (thread_index() == 0) {
        if (finders != 0) atomic_max_global(counter, stretches);
        index_t first = missing;
        for (uint finder = 0; finder < finders; ++finder)
            first = min(first, offset + finds[finder]);
        results[block_index()] = first;
    }
}
