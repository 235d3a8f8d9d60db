#include "libraries/host_sorts.hpp"
#include "libraries/libraries.hpp"

#define HWY_WANT_AVX3_DL // or Highway 1.0 rejects -march=native on the newest processors
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace bench {

namespace {

const auto sort_ascending = [](auto* begin, auto* end) {
    static const hwy::Sorter sorter;
    sorter(begin, static_cast<std::size_t>(end - begin), hwy::SortAscending());
};

/// Highway takes AVX-512 wherever there is that, though on some processors AVX2 sorts faster.
contender on_faster_path(contender sort) {
    const auto time_without = [&](std::int64_t targets) {
        hwy::DisableTargets(targets);
        auto least = std::chrono::steady_clock::duration::max();
        for (int turn = 0; turn < 2; ++turn) {
            sort.restore();
            const auto start = std::chrono::steady_clock::now();
            sort.run();
            least = std::min(least, std::chrono::steady_clock::now() - start);
        }
        return least;
    };
    constexpr std::int64_t wider_than_avx2 = HWY_AVX2 - 1;
    hwy::DisableTargets(time_without(wider_than_avx2) < time_without(0) ? wider_than_avx2 : 0);
    return sort;
}

struct entries {
    template <class T>
    contender operator()(const sort_keys<T>& work) const {
        return on_faster_path(sort_on_host(work, sort_ascending));
    }

    contender operator()(const sort_uint32_pairs& work) const {
        return on_faster_path(sort_packed(work, sort_ascending));
    }
};

} // namespace

library vqsort_library() {
    return make_library(
        "vqsort", "Highway's vectorised quicksort: one thread, not stable; pairs as 64-bit keys", entries{});
}

} // namespace bench
