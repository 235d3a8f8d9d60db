// Offsets of segments, and the plain serial results on them.
#pragma once

#include "support/devices.hpp"
#include "support/items.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace test {

/// Tiles and chunks. The two schedules of tiles differ only in the scan that patches them.
inline plan_list without_two_pass(plan_list plans) {
    std::erase_if(plans, [](const plan& each) {
        return each.choices.forced_schedule == vex::detail::schedule::two_pass;
    });
    return plans;
}

using offset_list = std::vector<int>;

/// Segment s has `length(s)` items, until there are `size` in all.
inline offset_list offsets_by(std::size_t size, const std::function<std::size_t(std::size_t)>& length) {
    offset_list offsets{0};
    for (std::size_t end = 0; end < size;) {
        end = std::min(size, end + length(offsets.size() - 1));
        offsets.push_back(static_cast<int>(end));
    }
    return offsets;
}

inline offset_list even_offsets(std::size_t size, std::size_t length) {
    return offsets_by(size, [&](std::size_t) { return length; });
}

/// Half the segments are empty, and one in k has about k items or more.
inline offset_list skewed_offsets(std::size_t size, unsigned seed = 1) {
    std::mt19937 engine(seed);
    return offsets_by(size, [&](std::size_t) { return 0xffff'ffffU / (engine() | 1U) - 1; });
}

/// Two segments, with `empties` empty ones before, between and after them.
inline offset_list offsets_among_empties(std::size_t size, std::size_t empties) {
    offset_list offsets;
    for (const std::size_t offset : {std::size_t{0}, size / 3, size})
        offsets.insert(offsets.end(), empties + 1, static_cast<int>(offset));
    return offsets;
}

/// Ways to divide `size` items, with their names.
inline std::vector<std::pair<std::string, offset_list>> segmentations(std::size_t size) {
    return {{"one segment", {0, static_cast<int>(size)}},
            {"segments of 1", even_offsets(size, 1)},
            {"segments of 16", even_offsets(size, 16)},
            {"segments of 1,001", even_offsets(size, 1001)},
            {"skewed segments", skewed_offsets(size)},
            {"mostly empty segments", offsets_among_empties(size, 6000)}};
}

namespace serial {

template <class T, class Item, class Op = std::plus<T>>
std::vector<T> segment_totals(const std::vector<Item>& items, const offset_list& offsets, T init,
                              Op op = {}) {
    return tabulate(offsets.size() - 1, [&](std::size_t s) {
        T total = init;
        for (auto item = items.begin() + offsets[s]; item != items.begin() + offsets[s + 1]; ++item)
            total = op(total, *item);
        return total;
    });
}

inline std::vector<int> segment_of_item(const offset_list& offsets) {
    std::vector<int> segments;
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s)
        segments.resize(static_cast<std::size_t>(offsets[s + 1]), static_cast<int>(s));
    return segments;
}

inline std::vector<int> rank_in_segment(const offset_list& offsets) {
    std::vector<int> ranks;
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s)
        for (int i = offsets[s]; i < offsets[s + 1]; ++i)
            ranks.push_back(i - offsets[s]);
    return ranks;
}

template <class T, class Less = std::less<>>
std::vector<T> sort_segments(std::vector<T> items, const offset_list& offsets, Less less = {}) {
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s)
        std::stable_sort(items.begin() + offsets[s], items.begin() + offsets[s + 1], less);
    return items;
}

} // namespace serial
} // namespace test
