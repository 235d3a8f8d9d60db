// Lists the candidates with their indices, in no order, and counts them. Those beyond the list's capacity are
// only counted. One block per tile, which takes one atomic addition, and waits for no other.
// Needs: load_number(), store_listed(), store_listed_index(); at most 32 items for each thread.
#include "thread/sampled_bound.cl"

DEVICE uint own_place(uint row) {
    return row * THREADS + thread_index();
}

DEVICE uint mark_of(uint row, uint k) {
    return 1u << (row * PACK + k);
}

DEVICE uint mark_candidates(const operands* io, tile_t tile, number_t numbers[ROWS][PACK]) {
    const entry_t bound = sampled_bound(io);
    uint marks = 0;
    FOR_EACH_ROW (row)
        FOR_EACH_IN_PACK (k) {
            const entry_t entry = entry_of(numbers[row][k], pack_start(tile, own_place(row)) + k);
            if (k < live_items(tile, own_place(row)) && is_inside(entry, bound)) marks |= mark_of(row, k);
        }
    return marks;
}

// Returns the marks of this thread's candidates.
DEVICE uint load_and_mark(const operands* io, tile_t tile, number_t numbers[ROWS][PACK]) {
    if (tile.count == TILE_ITEMS) {
        FOR_EACH_ROW (row)
            load_number_pack(io, pack_start(tile, own_place(row)), numbers[row]);
        return mark_candidates(io, as_full(tile), numbers);
    }
    FOR_EACH_ROW (row)
        FOR_EACH_IN_PACK (k)
            numbers[row][k] = load_number(io, clamped_index(tile, own_place(row), k));
    return mark_candidates(io, tile, numbers);
}

KERNEL void sift_tiles(index_t n, index_t capacity, GLOBAL ulong* found, OPERANDS) {
    await_earlier_kernels();
    SHARED uint in_tile;
    SHARED index_t start;
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_tile(block_index(), n);
    if (thread_index() == 0) in_tile = 0;

    number_t numbers[ROWS][PACK];
    const uint marks = load_and_mark(&io, tile, numbers);
    block_barrier();
    const uint before = marks != 0 ? atomic_add_shared(&in_tile, popcount(marks)) : 0;
    block_barrier();
    if (thread_index() == 0 && in_tile > 0) start = atomic_add_wide(found, in_tile);
    block_barrier();

    if (marks == 0 || start + in_tile > capacity) return;
    index_t slot = start + before;
    FOR_EACH_ROW (row)
        FOR_EACH_IN_PACK (k) {
            if ((marks & mark_of(row, k)) == 0) continue;
            store_listed(&io, slot, numbers[row][k]);
            store_listed_index(&io, slot++, pack_start(tile, own_place(row)) + k);
        }
}
