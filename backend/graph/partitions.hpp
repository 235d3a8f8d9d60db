// A graph's partitions work apart, each as if it were the only device. These move between the two views.
#pragma once

#include "algorithms/each/repartition.hpp"
#include "runtime/exchange/ranks.hpp"

#include <vexil/copy.hpp>
#include <vexil/merge.hpp>
#include <vexil/vector.hpp>
#include <vexil/views/subrange.hpp>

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

template <class T>
vector<T> typed(const vector_storage& storage) {
    vector<T> items;
    items.storage().alias(storage);
    return items;
}

/// The same items, in another layout.
template <class T>
vector<T> dealt_out(vector<T> items, const layout& shape) {
    if (items.storage().shape().offsets == shape.offsets) return items;
    vector<T> dealt = laid_out<T>(shape);
    send_items(items.storage(), items.storage().shape(), dealt.storage());
    return dealt;
}

/// The layout in which each device has `size` items of its own.
inline layout copies_on(const queue_list& queues, std::size_t size) {
    return layout::from_sizes(queues, std::vector(queues.size(), size));
}

/// Folds the devices' versions of one vector, in their order. `op` takes and gives expressions.
template <class T, class Op>
void fold_copies(const vector<T>& copies, vector<T>& folded, const Op& op) {
    const std::size_t size = folded.size();
    folded = subrange(copies, 0, size);
    for (std::size_t first = size; first < copies.size(); first += size)
        folded = op(folded, subrange(copies, first, first + size));
}

/// How many of the ascending items, which are on one device, are less than each of the limits.
template <class T>
std::vector<std::size_t> counts_below(const vector<T>& ascending, const std::vector<std::uint64_t>& limits) {
    std::vector<std::size_t> counts(limits.size());
    if (ascending.size() == 0) return counts;
    vector<std::uint64_t> found;
    lower_bound(ascending, vector<T>(ascending.queue_list(), std::vector<T>(limits.begin(), limits.end())),
                found);
    vex::copy(found, counts);
    return counts;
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
