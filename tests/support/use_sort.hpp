// Calls that reach every kernel file of the primitives that order keys.
#pragma once

#include "support/devices.hpp"
#include "support/sorting.hpp"

#include <vexil/merge.hpp>
#include <vexil/sort.hpp>

namespace test {

/// A mock's reads must not give zeros, which would say that all keys agree.
inline void use_sort(const queue_list& queues) {
    vex::vector<float> reals({queues.front()}, 1 << 18);
    vex::vector<std::uint32_t> words({queues.front()}, 1 << 18);
    vex::sort(words);
    vex::sort_by_key(reals, words);
    vex::sort_by_key(words, reals, by_remainder{});
    vex::lower_bound(reals, reals, words);

    const vex::vector<float> many({queues.front()}, 1 << 20);
    vex::top_k(many, 100, reals, words);
    vex::top_k(many, 10'000, reals, words);

    vex::vector<std::uint32_t> few({queues.front()}, 3'000);
    vex::sort(few, vex::less<std::int64_t>());
    vex::sort(few, by_remainder{});
}

/// A mock's reads must be random, as the keys of a sample are.
inline void use_wide_sort(const queue_list& queues) {
    vex::vector<std::uint64_t> keys({queues.front()}, 1 << 19);
    vex::sort(keys);
}

} // namespace test
