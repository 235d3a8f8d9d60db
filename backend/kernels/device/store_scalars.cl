// Works out some scalars, and then stores them. One thread.
// Needs: load_value(), store_target().
KERNEL void store_scalars(OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    store_target(&io, 0, load_value(&io, 0));
}
