// What jobs return. Neither kind ever changes, so copies share their memory, and assigning `{}` lets go of
// it.
#pragma once

#include <vexil/compiled/mapreduce/mapreduce.hpp>

#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace vex {

namespace detail::mapreduce {

/// Steps through `size` items, which `next(item)` reads in turn.
template <class Item>
class reading_iterator {
public:
    using value_type = Item;
    using difference_type = std::ptrdiff_t;
    using reference = const Item&;
    using pointer = const Item*;
    using iterator_category = std::input_iterator_tag;

    reading_iterator() = default;
    reading_iterator(std::size_t size, std::function<void(Item&)> next)
        : left_(size), next_(std::move(next)) {
        if (left_ > 0) next_(item_);
    }

    const Item& operator*() const { return item_; }
    const Item* operator->() const { return &item_; }
    bool operator==(const reading_iterator& other) const { return left_ == other.left_; }

    reading_iterator& operator++() {
        if (--left_ > 0) next_(item_);
        return *this;
    }

    reading_iterator operator++(int) {
        reading_iterator before = *this;
        ++*this;
        return before;
    }

private:
    std::size_t left_ = 0;
    std::function<void(Item&)> next_;
    Item item_{};
};

template <class T>
void decode(std::string_view raw, T& item) {
    if constexpr (std::same_as<T, std::string>)
        item = raw;
    else
        raw.copy(reinterpret_cast<char*>(std::addressof(item)), sizeof item);
}

template <class T>
std::string_view encoded(const T& item) {
    if constexpr (std::same_as<T, std::string>)
        return item;
    else
        return {reinterpret_cast<const char*>(std::addressof(item)), sizeof item};
}

} // namespace detail::mapreduce

/// Records on the devices or, if they came from files, in a spill file. On the host it is a range of pairs,
/// which may be read any number of times.
template <detail::record_part Key, detail::record_part Value>
class record_set {
public:
    using key_type = Key;
    using mapped_type = Value;
    using value_type = std::pair<detail::host_t<Key>, detail::host_t<Value>>;
    using iterator = detail::mapreduce::reading_iterator<value_type>;
    using const_iterator = iterator;

    record_set() = default;
    /// @private
    explicit record_set(detail::mapreduce::dataset_ref records) : records_(std::move(records)) {}

    record_set(const std::vector<backend::command_queue>& queues, const std::vector<value_type>& host) {
        using namespace detail::mapreduce;
        records_ = upload_records(queues, detail::type_of<Key>(), detail::type_of<Value>(), host.size(),
                                  [next = host.begin()]() mutable {
                                      const auto& [key, value] = *next++;
                                      return raw_record{encoded(key), encoded(value)};
                                  });
    }

    /// The number of records.
    std::size_t size() const { return detail::mapreduce::size_of(records_); }
    bool empty() const { return size() == 0; }

    iterator begin() const {
        return {size(), [next = detail::mapreduce::read_records(records_)](value_type& record) {
                    const auto [key, value] = next();
                    detail::mapreduce::decode(key, record.first);
                    detail::mapreduce::decode(value, record.second);
                }};
    }

    iterator end() const { return {}; }

    /// A copy of a fixed-size column, on the job's devices.
    vector<Key> keys() const
        requires detail::fixed_size<Key>
    {
        return column<Key>(detail::mapreduce::record_side::key);
    }

    /// The same for the values.
    vector<Value> values() const
        requires detail::fixed_size<Value>
    {
        return column<Value>(detail::mapreduce::record_side::value);
    }

    /// @private
    const detail::mapreduce::dataset_ref& dataset() const { return records_; }

private:
    template <class T>
    vector<T> column(detail::mapreduce::record_side side) const {
        vector<T> items;
        detail::mapreduce::load_column(records_, side, items.storage());
        return items;
    }

    detail::mapreduce::dataset_ref records_;
};

/// Records in the order of their keys. On the host it is a range of pairs: a key, and a vector of its values.
template <detail::record_part Key, detail::record_part Value>
class group_set {
public:
    using value_type = std::pair<detail::host_t<Key>, std::vector<detail::host_t<Value>>>;
    using iterator = detail::mapreduce::reading_iterator<value_type>;
    using const_iterator = iterator;

    group_set() = default;
    /// @private
    explicit group_set(const detail::mapreduce::job_output& grouped)
        : records_(grouped.records), sizes_(grouped.group_sizes) {}

    /// The number of groups.
    std::size_t size() const { return sizes_.size(); }
    bool empty() const { return sizes_.empty(); }

    /// The records of all the groups, in order.
    const record_set<Key, Value>& records() const { return records_; }

    /// A record for each group: its key, and the number of its values.
    const record_set<Key, std::uint64_t>& sizes() const { return sizes_; }

    iterator begin() const {
        return {size(), [head = sizes_.begin(), member = records_.begin()](value_type& each) mutable {
                    each.first = head->first;
                    each.second.resize(head->second);
                    for (auto& value : each.second) {
                        value = member->second;
                        ++member;
                    }
                    ++head;
                }};
    }

    iterator end() const { return {}; }

    /// @private
    const detail::mapreduce::dataset_ref& dataset() const { return records_.dataset(); }

private:
    record_set<Key, Value> records_;
    record_set<Key, std::uint64_t> sizes_;
};

} // namespace vex
