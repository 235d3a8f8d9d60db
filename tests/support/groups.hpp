// Serial references for histogram and reduce_by_group, and checks against them.
#pragma once

#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexil/histogram.hpp>
#include <vexil/reduce_by_group.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace test {

using vex::detail::group_method;

/// Look-back and two-pass tiles run the same table kernels, so one of them stands for both.
inline plan_list table_plans(plan_list plans) {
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
    const auto [expected_keys, expected_totals] = serial_groups(keys, values, op, less);
    verdict keys_agree = holds(group_keys, expected_keys);
    return keys_agree ? holds(totals, expected_totals) : keys_agree;
}

} // namespace test
