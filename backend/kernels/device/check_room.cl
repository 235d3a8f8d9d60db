// Reports a count of results that is more than their outputs hold. One thread.
// Needs: load_count(), load_room(); thread/index_check.cl.
KERNEL void check_room(OPERANDS) {
    const operands io = BIND_OPERANDS;
    if (load_count(&io, 0) <= load_room(&io, 0)) return;
    io.bad_index[2] = load_count(&io, 0);
    io.bad_index[3] = load_room(&io, 0);
}
