// Made-up records, as the input of a job.
#pragma once

#include <vexil/mapreduce/record_set.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace vex {

namespace detail {

template <class T>
concept random_part = (device_number<T> && record_part<T>) || std::same_as<T, bytes>;

namespace mapreduce {

dataset_ref random_dataset(const queue_list& queues, const type_ref& key, const type_ref& value,
                           std::size_t size, std::uint32_t seed, std::uint32_t longest);

} // namespace mapreduce
} // namespace detail

/// Records that depend on the seed alone, made on the devices. Numbers are as those of `Random`. Strings have
/// from 1 to `longest` lower-case letters.
template <detail::random_part Key, detail::random_part Value>
record_set<Key, Value> random_records(const std::vector<backend::command_queue>& queues, std::size_t size,
                                      std::uint32_t seed = 0, std::uint32_t longest = 8) {
    return record_set<Key, Value>(detail::mapreduce::random_dataset(
        queues, detail::type_of<Key>(), detail::type_of<Value>(), size, seed, longest));
}

} // namespace vex
