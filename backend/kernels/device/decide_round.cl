// Says whether a loop of replays runs another round. One thread.
// Needs: load_condition(). If STEERS_LOOP, the kernel is a node of that loop's graph.

// As in algorithms/scalars/recording.cpp.
typedef struct {
    ulong most_rounds;
    ulong graph;
    ulong rounds; // that have been allowed
    ulong goes_on;
} loop_t;

KERNEL void decide_round(GLOBAL loop_t* loop, OPERANDS) {
    await_earlier_kernels();
    const operands io = BIND_OPERANDS;
    const uint goes_on = load_condition(&io, 0) != 0 && loop->rounds < loop->most_rounds;
    loop->rounds += goes_on;
    loop->goes_on = goes_on;
#if STEERS_LOOP
    steer_loop(loop->graph, goes_on);
#endif
}
