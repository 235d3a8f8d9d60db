// Checks the indices that come from a user's data. runtime/queues/index_watch.hpp is the host's side.
// `io->bad_index` has two words for the report, two for checked_count.cl's, and further on room for an item.

// A bad index is left for the host, with the size, whose bits are flipped so that no report is all zeros. A
// source that has no size goes by the highest one, and takes any index.
DEVICE bool is_within(const operands* io, index_t index, index_t size) {
    const bool is_bad = index >= size && ~size != 0;
    if (is_bad) {
        io->bad_index[0] = index;
        io->bad_index[1] = ~size;
    }
    return !is_bad;
}

// For a source that is an expression. The host has made sure that it has a first item.
DEVICE index_t index_or_0(const operands* io, index_t index, index_t size) {
    return is_within(io, index, size) ? index : 0;
}

// What a bad index reads and writes in place of a vector's item.
DEVICE GLOBAL index_t* stray_item(const operands* io) {
    return io->bad_index + 16;
}
