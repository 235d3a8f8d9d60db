// The plain results that the selections must reproduce.
#pragma once

#include <cstddef>
#include <vector>

namespace test::serial {

template <class T, class Flag>
std::vector<T> copy_if(const std::vector<T>& items, const std::vector<Flag>& flags) {
    std::vector<T> kept;
    for (std::size_t i = 0; i < items.size(); ++i)
        if (flags[i] != 0) kept.push_back(items[i]);
    return kept;
}

template <class T, class Flag>
std::vector<T> stable_partition(const std::vector<T>& items, const std::vector<Flag>& flags) {
    std::vector<T> ordered = serial::copy_if(items, flags);
    for (std::size_t i = 0; i < items.size(); ++i)
        if (flags[i] == 0) ordered.push_back(items[i]);
    return ordered;
}

} // namespace test::serial
