// Serial loops that know their data: no branch where runs are short, and an array for keys that are dense.
#include "libraries/libraries.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

namespace bench {

namespace {

struct entries {
    /// Every item stores its run's total so far, and a new key moves on to the next run. A key is as wide as
    /// a total, and so can mask it.
    template <class Key, class T>
    contender operator()(const reduce_by_key<Key, T>& work) const {
        const host_array<Key> keys = work.keys.host();
        const host_array<T> values = work.values.host();
        const host_array<Key> run_keys(work.runs());
        const host_array<T> totals(work.runs());
        const host_array<std::uint32_t> count(1);
        const auto call = [=] {
            std::uint32_t run = 0;
            Key last_key = keys[0];
            T total = 0;
            for (std::size_t i = 0; i < keys.size(); ++i) {
                const Key starts = keys[i] != last_key ? 1 : 0;
                run += static_cast<std::uint32_t>(starts);
                total = std::bit_cast<T>(std::bit_cast<Key>(total) & (starts - 1)) + values[i];
                run_keys[run] = last_key = keys[i];
                totals[run] = total;
            }
            count[0] = run + 1;
        };
        return make_contender(work, call, run_keys, totals, count);
    }

    /// It is told the range of the keys, as no other library is.
    contender operator()(const reduce_by_group& work) const {
        const host_array<std::uint32_t> keys = work.keys.host();
        const host_array<float> values = work.values.host();
        const host_array<float> sums(work.key_limit);
        const host_array<std::uint8_t> marks(work.key_limit);
        const host_array<std::uint32_t> group_keys(work.most_groups());
        const host_array<float> totals(work.most_groups());
        const host_array<std::uint32_t> count(1);
        const auto call = [=] {
            std::ranges::fill(sums, 0.0F);
            std::ranges::fill(marks, std::uint8_t{0});
            add_up({keys.data(), keys.size()}, values.data(), sums.data(), marks.data());
            std::uint32_t groups = 0;
            for (std::uint32_t key = 0; key < sums.size(); ++key) {
                if (marks[key] == 0) continue;
                group_keys[groups] = key;
                totals[groups++] = sums[key];
            }
            count[0] = groups;
        };
        return make_contender(work, call, group_keys, totals, count);
    }

    static void add_up(std::span<const std::uint32_t> keys, const float* values, float* sums,
                       std::uint8_t* marks) {
        for (const std::uint32_t key : keys) {
            sums[key] += *values++;
            marks[key] = 1;
        }
    }
};

} // namespace

library lean_loop_library() {
    return make_library("Lean loop", "on one core: runs without a branch, and groups in a dense array",
                        entries{});
}

} // namespace bench
