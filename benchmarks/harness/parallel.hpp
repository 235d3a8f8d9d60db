// Loops over all the host's cores, so that making and checking a gigabyte takes a moment.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace bench {

/// Splits [0, size) into ranges and calls `work(begin, end)` on each, concurrently.
void for_ranges(std::size_t size, const std::function<void(std::size_t, std::size_t)>& work);

template <class Predicate>
bool all_indices(std::size_t size, Predicate holds) {
    std::atomic<bool> all = true;
    for_ranges(size, [&](std::size_t begin, std::size_t end) {
        std::size_t i = begin;
        while (i < end && holds(i))
            ++i;
        if (i < end) all = false;
    });
    return all;
}

/// The sum of `term(i)` over [0, size), modulo 2^64.
template <class Term>
std::uint64_t sum_over(std::size_t size, Term term) {
    std::atomic<std::uint64_t> total = 0;
    for_ranges(size, [&](std::size_t begin, std::size_t end) {
        std::uint64_t part = 0;
        for (std::size_t i = begin; i < end; ++i)
            part += term(i);
        total += part;
    });
    return total;
}

} // namespace bench
