// The plain left-to-right results that the primitives must reproduce.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace test::serial {

/// Keys for which the whole input is one run.
inline std::vector<char> one_run(std::size_t size) {
    return std::vector<char>(size);
}

template <class Key, class T, class Op = std::plus<T>>
std::vector<T> inclusive_scan_by_key(const std::vector<Key>& keys, std::vector<T> items, Op op = {}) {
    for (std::size_t i = 1; i < items.size(); ++i)
        if (keys[i - 1] == keys[i]) items[i] = op(items[i - 1], items[i]);
    return items;
}

template <class Key, class T, class Op = std::plus<T>>
std::vector<T> exclusive_scan_by_key(const std::vector<Key>& keys, const std::vector<T>& items, T init,
                                     Op op = {}) {
    std::vector<T> scanned(items.size(), init);
    for (std::size_t i = 1; i < items.size(); ++i)
        if (keys[i - 1] == keys[i]) scanned[i] = op(scanned[i - 1], items[i - 1]);
    return scanned;
}

template <class T, class Op = std::plus<T>>
std::vector<T> inclusive_scan(const std::vector<T>& items, Op op = {}) {
    return serial::inclusive_scan_by_key(one_run(items.size()), items, op);
}

template <class T, class Op = std::plus<T>>
std::vector<T> exclusive_scan(const std::vector<T>& items, T init, Op op = {}) {
    return serial::exclusive_scan_by_key(one_run(items.size()), items, init, op);
}

template <class T, class Op = std::plus<T>>
T fold(const std::vector<T>& items, T init, Op op = {}) {
    for (const T& item : items)
        init = op(init, item);
    return init;
}

/// The fold of each run's items.
template <class Key, class T, class Op = std::plus<T>>
std::vector<T> run_totals(const std::vector<Key>& keys, const std::vector<T>& items, Op op = {}) {
    std::vector<T> totals;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i > 0 && keys[i - 1] == keys[i])
            totals.back() = op(totals.back(), items[i]);
        else
            totals.push_back(items[i]);
    }
    return totals;
}

/// The first item of each run.
template <class Key, class T>
std::vector<T> run_heads(const std::vector<Key>& keys, const std::vector<T>& items) {
    return run_totals(keys, items, [](const T& first, const T&) { return first; });
}

} // namespace test::serial
