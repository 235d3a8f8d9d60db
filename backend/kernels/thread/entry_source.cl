// Where one block reads the entries that it selects from: the input, or a list of some of its keys. The block
// takes them in batches, of BATCH for each thread, so that many loads are under way at once.
// Needs: load_number(); load_listed() and load_listed_index(); BATCH.
#include "thread/entry.cl"

#define BATCH_ITEMS (BATCH * THREADS)
#define FOR_EACH_IN_BATCH(b) UNROLLED_FOR (uint b = 0; b < BATCH; ++b)

typedef struct {
    bool is_list;
    index_t count;
    entry_t highest; // no entry has higher bits, or a higher index
} source_t;

typedef struct {
    number_t numbers[BATCH];
    wide_t indices[BATCH];
    uint count;
} batch_t;

DEVICE source_t whole_input(index_t n) {
    const source_t input = {false, n, {ALL_BITS, (wide_t)(n - 1)}};
    return input;
}

DEVICE uint offset_in_batch(uint b) {
    return b * THREADS + thread_index();
}

DEVICE void load_batch(const operands* io, source_t source, index_t first, batch_t* batch) {
    batch->count = (uint)min(source.count - first, (index_t)BATCH_ITEMS);
    if (source.is_list) {
        FOR_EACH_IN_BATCH (b) {
            const index_t i = first + min(offset_in_batch(b), batch->count - 1);
            batch->numbers[b] = load_listed(io, i);
            batch->indices[b] = load_listed_index(io, i);
        }
    } else {
        FOR_EACH_IN_BATCH (b) {
            const index_t i = first + min(offset_in_batch(b), batch->count - 1);
            batch->numbers[b] = load_number(io, i);
            batch->indices[b] = (wide_t)i;
        }
    }
}
