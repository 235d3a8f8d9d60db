// Items in host memory.
#pragma once

#include "harness/parallel.hpp"

#include <malloc.h>

#include <cstddef>
#include <limits>
#include <memory>

namespace bench {

/// What an output holds until it is written.
template <class T>
inline constexpr T poison_value = std::numeric_limits<T>::has_quiet_NaN ? std::numeric_limits<T>::quiet_NaN()
                                                                        : std::numeric_limits<T>::max();

/// Results come back from a GPU a gigabyte at a time. Faulting in new pages for each would take most of a
/// run.
inline void keep_freed_host_memory() {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
}

/// A shared handle: copies refer to the same items, which start poisoned.
template <class T>
class host_array {
public:
    explicit host_array(std::size_t size) : items_(new T[size]), size_(size) { poison(); }

    T* data() const { return items_.get(); }
    T* begin() const { return data(); }
    T* end() const { return data() + size_; }
    T& operator[](std::size_t i) const { return data()[i]; }
    std::size_t size() const { return size_; }

    /// Sets item i to `item_at(i)`.
    template <class Function>
    void tabulate(Function item_at) const {
        for_ranges(size_, [&, items = data()](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                items[i] = item_at(i);
        });
    }

    void poison() const {
        tabulate([](std::size_t) { return poison_value<T>; });
    }

    host_array read() const { return *this; }

private:
    std::shared_ptr<T[]> items_;
    std::size_t size_;
};

} // namespace bench
