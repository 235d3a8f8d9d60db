// Deals out tasks that do not depend on each other, as sparse/tasks.hpp launches them: one to each thread of
// a tile, or a stretch of them to the one thread of a chunk.
// Needs: number_t.
DEVICE index_t tasks_per_thread(index_t tasks) {
    return THREADS > 1 ? 1 : (tasks + block_count() - 1) / block_count();
}

DEVICE index_t first_task(index_t tasks) {
    return ((index_t)block_index() * THREADS + thread_index()) * tasks_per_thread(tasks);
}

#define FOR_EACH_TASK(i, tasks)                                                                      \
    ROLLED_FOR (index_t i = first_task(tasks), end_task = min(i + tasks_per_thread(tasks), (tasks)); \
                i < end_task; ++i)

// The last of `count` ascending numbers that is not above `sought`. The first is not.
DEVICE index_t last_not_above(GLOBAL const number_t* numbers, index_t count, index_t sought) {
    index_t low = 0;
    for (; count > 1; count -= count / 2)
        if (numbers[low + count / 2] <= sought) low += count / 2;
    return low;
}
