// The output of a library that returns each result as an object of its own.
#pragma once

#include "harness/host_array.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

namespace bench {

/// A shared handle. The timed call keeps a way to read its result; reading is not timed.
template <class T>
class returned {
public:
    void keep(std::function<host_array<T>()> reader) const { *reader_ = std::move(reader); }

    /// Item i is `item_at(i)`.
    void keep(std::size_t size, auto item_at) const {
        keep([size, item_at = std::move(item_at)] {
            host_array<T> items(size);
            items.tabulate([&](std::size_t i) { return static_cast<T>(item_at(i)); });
            return items;
        });
    }

    void poison() const {
        keep([] { return host_array<T>(0); });
    }
    host_array<T> read() const { return (*reader_)(); }

private:
    std::shared_ptr<std::function<host_array<T>()>> reader_ =
        std::make_shared<std::function<host_array<T>()>>();
};

} // namespace bench
