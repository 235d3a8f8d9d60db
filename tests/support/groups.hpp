// Serial references for histogram and reduce_by_group, and checks against them.
#pragma once

#include "algorithms/each/records.hpp"
#include "algorithms/groups/bins.hpp"
#include "algorithms/groups/key_numbers.hpp"
#include "runtime/exchange/exchange.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexil/grouping.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace test {

using vex::detail::group_method;

/// Look-back and two-pass tiles run the same bin kernels, so one of them stands for both.
inline plan_list bin_plans(plan_list plans) {
    std::erase_if(plans, [](const plan& each) {
        return each.choices.forced_schedule == vex::detail::schedule::two_pass;
    });
    return plans;
}

template <class Count = std::uint32_t, class T>
verdict counts_serially(const queue_list& queues, const std::vector<T>& items, std::size_t bins) {
    std::vector<Count> expected(bins);
    for (const T item : items)
        if (std::cmp_greater_equal(item, 0) && std::cmp_less(item, bins))
            ++expected[static_cast<std::size_t>(item)];

    vex::vector<Count> counts(queues, std::vector<Count>(bins, 77));
    vex::histogram(vex::vector<T>(queues, items), counts);
    return holds(counts, expected);
}

/// Each group's first key, and the fold of its values from the left.
template <class Key, class T, class Op, class Less = std::less<>>
std::pair<std::vector<Key>, std::vector<T>>
serial_groups(const std::vector<Key>& keys, const std::vector<T>& values, Op op, Less less = {}) {
    std::map<Key, T, Less> groups(less);
    for (std::size_t i = 0; i < keys.size(); ++i)
        if (const auto [group, is_new] = groups.emplace(keys[i], values[i]); !is_new)
            group->second = op(group->second, values[i]);

    std::pair<std::vector<Key>, std::vector<T>> columns;
    for (const auto& [key, total] : groups) {
        columns.first.push_back(key);
        columns.second.push_back(total);
    }
    return columns;
}

template <class Columns>
verdict agree(const Columns& actual, const Columns& expected) {
    verdict keys_agree = holds(actual.first, expected.first);
    return keys_agree ? holds(actual.second, expected.second) : keys_agree;
}

/// Runs the bins engine alone, on one queue. All the bins lie within the bin set.
template <class T, class Op>
std::pair<std::vector<int>, std::vector<T>> bins_of(const queue_list& queues, const std::vector<int>& bins,
                                                    std::size_t size, const std::vector<T>& values) {
    using namespace vex::detail;
    const vex::vector<int> device_bins(queues, bins);
    const vex::vector<T> device_values(queues, values);
    const layout& shape = device_bins.storage().shape();
    bin_sets sets(lower(as_node(device_values)), type_of<T>(), function_of<Op>(), shape);
    sets.fill(lower(as_node(device_bins)), bins_for(shape, size));

    vex::vector<T> totals;
    assign(lower(as_node(totals)), sets.totals());
    const std::vector<T> all = download(totals);
    const std::vector<std::byte> marks = all_gather(vector_of(sets.marks()));
    std::pair<std::vector<int>, std::vector<T>> marked;
    for (std::size_t bin = 0; bin < all.size(); ++bin) {
        if (marks[bin] == std::byte{0}) continue;
        marked.first.push_back(static_cast<int>(bin));
        marked.second.push_back(all[bin]);
    }
    return marked;
}

template <class T, class Op>
verdict fills_bins_serially(const queue_list& queues, const std::vector<int>& bins, std::size_t size,
                            const std::vector<T>& values, Op op) {
    return agree(bins_of<T, Op>(queues, bins, size, values), serial_groups(bins, values, op));
}

/// Each item's number leads back to its key, and there are as many numbers as keys.
template <class Key>
verdict numbers_each_key_once(const queue_list& queues, const std::vector<Key>& keys, std::size_t limit) {
    using namespace vex::detail;
    const vex::vector<Key> device_keys(queues, keys);
    const key_numbers numbers(lower(as_node(device_keys)), device_keys.storage().shape(), limit);
    const std::size_t distinct = std::set<Key>(keys.begin(), keys.end()).size();
    if (distinct > limit) return numbers.most_numbers() > limit;
    if (numbers.most_numbers() != distinct)
        return failure(numbers.most_numbers(), " numbers, not ", distinct);

    vex::vector<Key> key_of_number(queues, distinct);
    vex::vector<Key> found(queues, keys.size());
    numbers.copy_keys(lower(as_node(key_of_number)));
    assign(lower(as_node(found)), gather_term(numbers.number_of_item(), lower(as_node(key_of_number))));
    return holds(found, keys);
}

/// A method, if one is given, must be the one that does the work.
template <class Key, class T, class Op, class Less = std::less<>>
verdict groups_serially(const queue_list& queues, const std::vector<Key>& keys, const std::vector<T>& values,
                        Op op, std::optional<group_method> method = {}, Less less = {}) {
    vex::vector<Key> group_keys;
    vex::vector<T> totals;
    const auto [groups, used] = vex::detail::reduce_groups<Op>(
        vex::vector<Key>(queues, keys), vex::vector<T>(queues, values), group_keys, totals, method);

    if (method && !keys.empty() && used != method) return failure("it used method ", static_cast<int>(used));
    if (groups != totals.size())
        return failure(groups, " groups were reported, but ", totals.size(), " written");
    return agree(std::pair(download(group_keys), download(totals)), serial_groups(keys, values, op, less));
}

} // namespace test
