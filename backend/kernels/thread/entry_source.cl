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

DEVICE bool has_entry(const batch_t* batch, uint b) {
    return b * THREADS + thread_index() < batch->count;
}

DEVICE entry_t entry_in(const batch_t* batch, uint b) {
    return entry_of(batch->numbers[b], batch->indices[b]);
}

DEVICE void load_batch(const operands* io, source_t source, index_t first, batch_t* batch) {
    const index_t own = first + thread_index();
    batch->count = (uint)min(source.count - first, (index_t)BATCH_ITEMS);
    FOR_EACH_IN_BATCH (b) {
        batch->numbers[b] = as_number(0);
        batch->indices[b] = (wide_t)own + b * THREADS;
    }
    if (source.is_list) {
        FOR_EACH_IN_BATCH (b) {
            if (!has_entry(batch, b)) continue;
            batch->numbers[b] = load_listed(io, own + b * THREADS);
            batch->indices[b] = load_listed_index(io, own + b * THREADS);
        }
    } else {
        FOR_EACH_IN_BATCH (b)
            if (has_entry(batch, b)) batch->numbers[b] = load_number(io, own + b * THREADS);
    }
}
