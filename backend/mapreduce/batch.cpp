#include "mapreduce/batch.hpp"

#include <array>

namespace vex::detail::mapreduce {

std::size_t batch::bytes_held() const {
    return keys.items.memory().bytes() + keys.heap.memory().bytes() + values.items.memory().bytes() +
           values.heap.memory().bytes();
}

batch joined(std::vector<batch> batches) {
    std::vector<device_column> keys;
    std::vector<device_column> values;
    for (batch& each : batches) {
        keys.push_back(std::move(each.keys));
        values.push_back(std::move(each.values));
    }
    return {joined(keys), joined(values)};
}

void host_batch::take_from(std::size_t holder, rank_group& ranks) {
    const auto [records, key_words, value_words] =
        ranks.gather(std::array{size(), keys.heap.size(), values.heap.size()})[holder];
    keys.resize(records, key_words);
    values.resize(records, value_words);
    std::vector<rank_group::share> shares;
    for (host_column* part : {&keys, &values}) {
        shares.push_back({holder, std::as_writable_bytes(std::span(part->items))});
        shares.push_back({holder, std::as_writable_bytes(std::span(part->heap))});
    }
    ranks.all_gather(shares);
}

} // namespace vex::detail::mapreduce
