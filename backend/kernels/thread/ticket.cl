// Gives 0, 1, 2... The last of the launch's `draws` resets the counter for the next launch.
DEVICE uint draw_ticket(GLOBAL uint* counter, uint draws) {
    const uint ticket = atomic_count(counter);
    if (ticket == draws - 1) atomic_write_half(counter, 0);
    return ticket;
}
