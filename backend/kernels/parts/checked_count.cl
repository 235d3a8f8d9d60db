// Stores the count of a compaction that the host does not wait for, and reports one that is more than the
// outputs hold.
// Needs: store_count(), load_room(); thread/index_check.cl.
DEVICE void store_kept_count(const operands* io, index_t i, index_t count) {
    store_count(io, i, count);
    if (count <= load_room(io, 0)) return;
    io->bad_index[2] = count;
    io->bad_index[3] = load_room(io, 0);
}
