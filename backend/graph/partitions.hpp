// A graph's partitions work apart, each as if it were the only device. These move between the two views.
#pragma once

#include "primitives/repartition.hpp"

#include <vexil/subrange.hpp>
#include <vexil/vector.hpp>

#include <functional>

namespace vex::detail {

template <class T>
vector<T> laid_out(const layout& shape) {
    vector<T> items;
    items.storage().allocate(shape);
    return items;
}

/// One partition as a vector of its own, which shares the memory.
template <class T>
vector<T> part_of(const vector<T>& items, std::size_t part) {
    return {items.queue_list()[part], items(part)};
}

/// The lengths of the rows that the offsets give.
inline auto row_lengths_of(const vector<std::uint64_t>& offsets) {
    const std::size_t rows = offsets.size() - 1;
    return subrange(offsets, 1, rows + 1) - subrange(offsets, 0, rows);
}

/// Calls `update` with the output, which is a vector; or, if that is not partitioned as `shape` is, with a
/// copy whose items go back afterwards. An output without queues gets the layout.
void update_in_layout(const char* operation, const char* items_of_shape, const layout& shape,
                      const term& output, const std::function<void(const vector_storage&)>& update);

} // namespace vex::detail
