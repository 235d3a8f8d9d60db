// One pass of a radix sort on a CPU. A chunk is lined up by a digit within the cache, without a branch, and
// then each digit value's stretch goes to memory in whole cache lines.
// Needs: count_t, and the records' hooks.
#include "thread/radix_key.cl"
#include "thread/record.cl"

#define BATCH 4
#define PREFETCH_ITEMS 1024

// A pack is left free after each stretch, so that stretches of one length do not meet in one set of the
// cache.
typedef struct {
    record_t records[TILE_ITEMS + RADIX * PACK];
    uint ends[RADIX];
} line_storage;

// Items [begin, end) of the output.
typedef struct {
    index_t begin;
    index_t end;
} stretch_t;

DEVICE stretch_t stretch_of(uint digit, GLOBAL const count_t* starts, index_t n) {
    const index_t own = (index_t)digit * block_count() + block_index();
    const stretch_t stretch = {starts[own], own + 1 < (index_t)RADIX * block_count() ? starts[own + 1] : n};
    return stretch;
}

// A core may hold a load back until it knows where all earlier stores go, so a batch does its loads first.
DEVICE void line_up_batch(const operands* io, index_t first, uint shift, IN_SHARED line_storage* line) {
    record_t records[BATCH];
    uint places[BATCH];
    UNROLLED_FOR (uint k = 0; k < BATCH; ++k)
        records[k] = LOAD_RECORD(load, io, first + k);
    UNROLLED_FOR (uint k = 0; k < BATCH; ++k)
        places[k] = line->ends[digit_of(records[k].key, shift)]++;
    UNROLLED_FOR (uint k = 0; k < BATCH; ++k)
        line->records[places[k]] = records[k];
}

DEVICE void store_stretch(const operands* io, stretch_t stretch, IN_SHARED const record_t* records) {
    const index_t count = stretch.end - stretch.begin;
    index_t done = min(count, (0 - stretch.begin) % PACK);
    store_records(io, stretch.begin, records, done);
    ROLLED_FOR (; done + PACK <= count; done += PACK)
        store_record_pack(io, stretch.begin + done, records + done);
    store_records(io, stretch.begin + done, records + done, count - done);
}

KERNEL void radix_chunks(index_t n, uint shift, GLOBAL const count_t* starts, index_t chunk_items, OPERANDS) {
    LARGE_SHARED(line_storage, line);
    const operands io = BIND_OPERANDS;
    const tile_t chunk = nth_chunk(block_index(), chunk_items, n);
    for (uint digit = 0, place = 0; digit < RADIX; ++digit) {
        const stretch_t stretch = stretch_of(digit, starts, n);
        line.ends[digit] = place;
        place += stretch.end - stretch.begin + PACK;
    }

    index_t i = chunk.first;
    for (; i + BATCH <= chunk.first + chunk.count; i += BATCH) {
        prefetch_inputs(&io, i + PREFETCH_ITEMS, 1);
        line_up_batch(&io, i, shift, &line);
    }
    for (; i < chunk.first + chunk.count; ++i)
        line.records[line.ends[digit_of(load_key(&io, i), shift)]++] = LOAD_RECORD(load, &io, i);

    for (uint digit = 0; digit < RADIX; ++digit) {
        const stretch_t stretch = stretch_of(digit, starts, n);
        store_stretch(&io, stretch, line.records + (line.ends[digit] - (stretch.end - stretch.begin)));
    }
}
