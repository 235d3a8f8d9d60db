// Records, on one device or on the host.
#pragma once

#include "base/rank_group.hpp"
#include "columns/host_column.hpp"

namespace vex::detail::mapreduce {

struct batch {
    const backend::command_queue& queue() const { return keys.items.queue(); }
    std::size_t size() const { return keys.items.size(); }
    std::size_t bytes_held() const;
    batch gathered(const term& index) const { return {keys.gathered(index), values.gathered(index)}; }

    device_column keys;
    device_column values;
};

/// One after another. There is at least one.
batch joined(std::vector<batch> batches);

struct host_batch {
    host_batch(const type_ref& key, const type_ref& value) : keys(key), values(value) {}
    explicit host_batch(const batch& on_device) : keys(on_device.keys), values(on_device.values) {}

    std::size_t size() const { return keys.size(); }

    void append(const host_batch& from, std::size_t begin, std::size_t end) {
        keys.append(from.keys, begin, end);
        values.append(from.values, begin, end);
    }

    /// Gives every rank the holder's records in place of its own.
    void take_from(std::size_t holder, rank_group& ranks);

    batch upload(const backend::command_queue& queue) const {
        return {keys.upload(queue), values.upload(queue)};
    }

    host_column keys;
    host_column values;
};

} // namespace vex::detail::mapreduce
