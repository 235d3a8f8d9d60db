// Each thread has a share of adjacent numbers, so that it meets the same items in call after call, and finds
// them in its cache. A thread that has done its share helps with the others'.
#include "drivers/cpu/workers.hpp"

#include "base/sizes.hpp"

#include <dlfcn.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <vector>

namespace vex::detail::cpu {
namespace {

constexpr std::size_t steps_per_share = 32;

/// How many numbers of a share have been taken. It has a cache line of its own.
struct alignas(64) progress {
    std::size_t taken = 0;
};

std::size_t this_worker() {
    return static_cast<std::size_t>(omp_get_thread_num());
}

void help(progress& share, std::size_t begin, std::size_t end, const shared_work& work) {
    const std::size_t step = divide_up(end - begin, steps_per_share);
    const std::atomic_ref taken(share.taken);
    while (begin + taken.load(std::memory_order_relaxed) < end) {
        const std::size_t first = begin + taken.fetch_add(step, std::memory_order_relaxed);
        if (first < end) work.run(first, std::min(first + step, end), this_worker());
    }
}

} // namespace

std::size_t most_workers() {
    return static_cast<std::size_t>(omp_get_max_threads());
}

// Every call takes the whole team, since OpenMP ends the threads that a smaller one leaves out.
void share_out(std::size_t count, const shared_work& work) {
    const std::size_t threads = count > 1 ? most_workers() : 1;
    if (threads == 1) return work.run(0, count, 0);

    if (count <= threads) {
#pragma omp parallel for schedule(static) default(none) firstprivate(count) shared(work)
        for (std::size_t number = 0; number < count; ++number)
            work.run(number, number + 1, this_worker());
        return;
    }

    std::vector<progress> shares(threads);
    progress* const first_share = shares.data();
#pragma omp parallel default(none) firstprivate(count, threads, first_share) shared(work)
    for (std::size_t turn = 0; turn < threads; ++turn) {
        const std::size_t share = (this_worker() + turn) % threads;
        help(first_share[share], count * share / threads, count * (share + 1) / threads, work);
    }
}

void keep_workers_loaded() {
    Dl_info library{};
    if (dladdr(reinterpret_cast<void*>(&omp_get_max_threads), &library) != 0)
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

} // namespace vex::detail::cpu
