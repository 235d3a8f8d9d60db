// Large arrays are faster in huge pages: filling them takes fewer faults, and a random lookup seldom has to
// walk the page table.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace vex::detail {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Only advice, which the system may ignore.
inline void ask_for_huge_pages(void* begin, std::size_t bytes) {
    if (std::align(huge_page_bytes, huge_page_bytes, begin, bytes) != nullptr)
        madvise(begin, bytes - bytes % huge_page_bytes, MADV_HUGEPAGE);
}

/// The advice must come before the memory is first written.
template <class T>
[[gnu::noinline]] void reserve_huge(std::vector<T>& items, std::size_t capacity) {
    std::vector<T> larger;
    larger.reserve(capacity);
    ask_for_huge_pages(larger.data(), capacity * sizeof(T));
    larger.assign(items.begin(), items.end());
    items.swap(larger);
}

template <class T>
std::vector<T> huge_vector(std::size_t size) {
    std::vector<T> items;
    reserve_huge(items, size);
    items.resize(size);
    return items;
}

template <class T>
void push_back_huge(std::vector<T>& items, T item) {
    if (items.size() == items.capacity()) reserve_huge(items, 2 * items.size() + 1);
    items.push_back(item);
}

} // namespace vex::detail
