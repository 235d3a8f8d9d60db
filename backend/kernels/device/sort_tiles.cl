// Sorts each tile, stably: each thread its own items, and then the block merges runs of 1, 2, 4... threads'
// items. The output may be the input.
// Needs: the records' hooks; comes_before(); UNROLLS_ROUNDS; what thread/first_run.cl does.
#include "block/merge_in_tile.cl"
#include "thread/first_run.cl"

// Orders every other pair of neighbours, from row `first` on. Equal keys keep their order.
DEVICE void order_pairs(const operands* io, uint first, uint live, own_items* own) {
    UNROLLED_FOR (uint row = first; row + 1 < ROWS; row += 2) {
        const bool swaps = row + 1 < live && comes_before(io, own->keys[row + 1], own->keys[row]);
        const key_t key = own->keys[row];
        const uint origin = own->origins[row];
        own->keys[row] = swaps ? own->keys[row + 1] : key;
        own->keys[row + 1] = swaps ? key : own->keys[row + 1];
        own->origins[row] = swaps ? own->origins[row + 1] : origin;
        own->origins[row + 1] = swaps ? origin : own->origins[row + 1];
    }
}

#if UNROLLS_ROUNDS
#define ROUNDS_FOR UNROLLED_FOR
#else
#define ROUNDS_FOR ROLLED_FOR
#endif

// Odd-even transposition, in ROWS rounds, which is an odd number.
DEVICE void sort_own(const operands* io, uint live, own_items* own) {
    order_pairs(io, 0, live, own);
    ROUNDS_FOR(uint round = 1; round < ROWS; round += 2) {
        order_pairs(io, 1, live, own);
        order_pairs(io, 0, live, own);
    }
}

DEVICE void sort_threads(const operands* io, tile_t tile, IN_SHARED merge_storage* shared) {
    own_items own;
    FOR_EACH_ROW (row)
        own.keys[row] = load_key(io, clamped_index(tile, row * THREADS + thread_index(), 0));
    FOR_EACH_ROW (row)
        shared->keys[row * THREADS + thread_index()] = own.keys[row];
    block_barrier();

    FOR_EACH_ROW (row) {
        own.keys[row] = shared->keys[first_own() + row];
        own.origins[row] = first_own() + row;
    }
    if (tile.count == TILE_ITEMS)
        sort_own(io, ROWS, &own);
    else
        sort_own(io, live_among(first_own(), ROWS, tile.count), &own);
    put_back(&own, shared);
    block_barrier();
}

DEVICE void merge_threads(const operands* io, tile_t tile, uint threads_per_run,
                          IN_SHARED merge_storage* shared) {
    const uint begin = (thread_index() & ~(2 * threads_per_run - 1)) * ROWS;
    const uint width = threads_per_run * ROWS;
    const runs_t runs = {min(begin, tile.count), min(begin + width, tile.count),
                         min(begin + 2 * width, tile.count)};

    own_items own;
    const uint left = merge_own(io, runs, &own, shared);
    FOR_EACH_ROW (row)
        if (HAS_VALUES) own.origins[row] = shared->origins[own.origins[row]];
    block_barrier();
    check_split(runs, left, shared);
    put_back(&own, shared);
    block_barrier();
}

KERNEL void sort_tiles(index_t n, OPERANDS) {
    await_earlier_kernels();
    SHARED merge_storage shared;
    const operands io = BIND_OPERANDS;
    const tile_t tile = first_run(&io, n);
    if (BY_SEGMENT && tile.count < 2) return; // the whole block does

    if (thread_index() == 0) shared.spoilt = 0;
    sort_threads(&io, tile, &shared);
    ROLLED_FOR (uint threads_per_run = 1; threads_per_run * ROWS < tile.count; threads_per_run *= 2)
        merge_threads(&io, tile, threads_per_run, &shared);

    const bool spoilt = shared.spoilt;
#if HAS_VALUES
    value_t values[ROWS];
    FOR_EACH_ROW (row) {
        const uint offset = min(row * THREADS + thread_index(), tile.count - 1);
        values[row] = load_value(&io, tile.first + (spoilt ? offset : shared.origins[offset]));
    }
    block_barrier();
#endif
    FOR_EACH_ROW (row) {
        const uint offset = row * THREADS + thread_index();
        if (offset >= tile.count) continue;
        key_t key = shared.keys[offset];
        if (spoilt) key = load_key(&io, tile.first + offset);
        store_key(&io, tile.first + offset, key);
#if HAS_VALUES
        store_value(&io, tile.first + offset, values[row]);
#endif
    }
}
