#include "workloads/blocks.hpp"

#include "harness/parallel.hpp"
#include "workloads/checks.hpp"

#include <mutex>
#include <numeric>
#include <vector>

namespace bench {

namespace {

using uint32_array = host_array<std::uint32_t>;

struct tally {
    std::uint32_t items = 0;
    float total = 0;
};

/// For each key below `limit`, how many items have it and the sum of their `value(i)`.
template <class Key, class Value>
std::vector<tally> tally_by_key(const host_array<Key>& keys, std::size_t limit, Value value) {
    std::vector<tally> tallies(limit);
    std::mutex merging;
    for_ranges(keys.size(), [&](std::size_t begin, std::size_t end) {
        std::vector<tally> own(limit);
        for (std::size_t i = begin; i < end; ++i) {
            ++own[keys[i]].items;
            own[keys[i]].total += value(i);
        }
        const std::scoped_lock lock(merging);
        for (std::size_t key = 0; key < limit; ++key) {
            tallies[key].items += own[key].items;
            tallies[key].total += own[key].total;
        }
    });
    return tallies;
}

} // namespace

/// One serial pass, with no branch on the items.
bool copy_if::is_right(const uint32_array& kept, const uint32_array& count) const {
    const uint32_array& items = x.host();
    const std::size_t odd_items = sum_over(items.size(), [&](std::size_t i) { return items[i] % 2; });
    if (count[0] != odd_items || kept.size() < odd_items) return false;

    std::uint32_t differences = 0;
    for (std::size_t i = 0, next = 0; next < odd_items; ++i) {
        const std::uint32_t is_odd = items[i] % 2;
        differences |= is_odd * (items[i] ^ kept[next]);
        next += is_odd;
    }
    return differences == 0;
}

bool stable_partition::is_right(const uint32_array& parted, const uint32_array& count) const {
    if (parted.size() != x.size() || !copy_if{x}.is_right(parted, count)) return false;

    std::size_t next = count[0];
    return std::ranges::all_of(x.host(),
                               [&](std::uint32_t item) { return item % 2 != 0 || parted[next++] == item; });
}

bool unique::is_right(const uint32_array& run_keys, const uint32_array& count) const {
    return count[0] == runs() && run_keys.size() >= runs() &&
           all_indices(runs(), [&](std::size_t run) { return run_keys[run] == run; });
}

bool merge::is_right(const uint32_array& merged) const {
    return merged.size() == a.size() + b.size() && is_in_order(merged) &&
           checksum(merged) == checksum(a.host()) + checksum(b.host());
}

bool lower_bound::is_right(const uint32_array& positions) const {
    const uint32_array& keys = sorted.host();
    const uint32_array& sought = needles.host();
    return positions.size() == sought.size() && all_indices(sought.size(), [&](std::size_t i) {
               const std::size_t at = positions[i];
               return at <= keys.size() && (at == 0 || keys[at - 1] < sought[i]) &&
                      (at == keys.size() || sought[i] <= keys[at]);
           });
}

bool histogram::is_right(const uint32_array& counts) const {
    const std::vector<tally> expected = tally_by_key(samples.host(), bins, [](std::size_t) { return 0.0F; });
    return std::ranges::equal(counts, expected, {}, {}, &tally::items);
}

bool segmented_reduce::is_right(const host_array<float>& totals) const {
    const float* items = values.host().data();
    return totals.size() == segments() &&
           all_segments(offsets.host(), [&](std::size_t segment, std::size_t begin, std::size_t end) {
               return totals[segment] == std::reduce(items + begin, items + end);
           });
}

bool reduce_by_group::is_right(const uint32_array& group_keys, const host_array<float>& totals,
                               const uint32_array& count) const {
    const std::size_t groups = count[0];
    if (group_keys.size() < groups || totals.size() < groups) return false;

    const float* items = values.host().data();
    const std::vector<tally> expected =
        tally_by_key(keys.host(), key_limit, [=](std::size_t i) { return items[i]; });
    std::size_t group = 0;
    for (std::size_t key = 0; key < key_limit; ++key) {
        if (expected[key].items == 0) continue;
        if (group == groups || group_keys[group] != key || totals[group] != expected[key].total) return false;
        ++group;
    }
    return group == groups;
}

} // namespace bench
