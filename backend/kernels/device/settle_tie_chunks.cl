// Finishes records that are in order by their leading digits, with an insertion sort in place. It is stable,
// and moves no record back by more than `reach`, so the host must check the result. One thread per stretch.
// Needs: the records' hooks, which read and write the same vectors.
#include "thread/radix_key.cl"
#include "thread/record.cl"

// The stretches begin at `offset`, `pitch` items apart.
KERNEL void settle_tie_chunks(index_t n, index_t offset, index_t pitch, index_t length, index_t reach,
                              OPERANDS) {
    const operands io = BIND_OPERANDS;
    const index_t first = offset + block_index() * pitch;
    const index_t end = min(first + length, n);

    key_t highest = 0;
    for (index_t i = first; i < end; ++i) {
        const key_t bits = ordered_bits(load_key(&io, i));
        if (bits >= highest) {
            highest = bits;
            continue;
        }
        const record_t record = LOAD_RECORD(load, &io, i);
        const index_t lowest = i - min(reach, i - first);
        index_t place = i;
        for (; place > lowest && ordered_bits(load_key(&io, place - 1)) > bits; --place)
            store_record(&io, place, LOAD_RECORD(load, &io, place - 1));
        store_record(&io, place, record);
    }
}
