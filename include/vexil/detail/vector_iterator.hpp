// Access to single items of a vector. Each read or write is a blocking transfer.
#pragma once

#include <vexil/compiled/runtime/vector_storage.hpp>
#include <vexil/float16.hpp>
#include <vexil/types/vector_types.hpp>

#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>

namespace vex::detail {

inline void read_item(const vector_storage& items, std::size_t index, void* host) {
    items.read(index, 1, host, completion::blocking, items.shape().queues);
}

inline void write_item(const vector_storage& items, std::size_t index, const void* host) {
    items.write(index, 1, host, completion::blocking, items.shape().queues);
}

/// Stands for one item. `Item` is const if it may only be read. `Items` has a read_item and a write_item.
template <class Item, class Items = vector_storage>
class item_proxy {
public:
    using value_type = std::remove_const_t<Item>;

    item_proxy(const Items& items, std::size_t index) : items_(&items), index_(index) {}
    item_proxy(const item_proxy&) = default;

    operator value_type() const {
        std::array<std::byte, sizeof(Item)> bytes{};
        read_item(*items_, index_, bytes.data());
        return std::bit_cast<value_type>(bytes);
    }

    operator float() const
        requires narrow_number<value_type>
    {
        return operator value_type();
    }

    const item_proxy& operator=(const value_type& value) const
        requires(!std::is_const_v<Item>)
    {
        write_item(*items_, index_, std::addressof(value));
        return *this;
    }

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies the item, which is read first
    const item_proxy& operator=(const item_proxy& other) const { return *this = value_type(other); }

    const item_proxy& operator+=(const value_type& value) const { return *this = value_type(*this) + value; }
    const item_proxy& operator-=(const value_type& value) const { return *this = value_type(*this) - value; }
    const item_proxy& operator*=(const value_type& value) const { return *this = value_type(*this) * value; }
    const item_proxy& operator/=(const value_type& value) const { return *this = value_type(*this) / value; }

    friend void swap(item_proxy a, item_proxy b) {
        const value_type kept = a;
        a = b;
        b = kept;
    }

private:
    const Items* items_;
    std::size_t index_;
};

template <class Item>
struct host_value<item_proxy<Item>> : std::remove_const<Item> {};

template <class Item, class Items = vector_storage>
class vector_iterator {
public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = std::remove_const_t<Item>;
    using difference_type = std::ptrdiff_t;
    using reference = item_proxy<Item, Items>;
    using pointer = void;

    vector_iterator() = default;
    vector_iterator(const Items& items, std::size_t index)
        : items_(&items), index_(static_cast<difference_type>(index)) {}

    template <class Writable>
        requires std::same_as<const Writable, Item>
    vector_iterator(const vector_iterator<Writable, Items>& other)
        : vector_iterator(other.storage(), other.index()) {}

    const Items& storage() const { return *items_; }
    std::size_t index() const { return static_cast<std::size_t>(index_); }

    reference operator*() const { return {*items_, index()}; }
    reference operator[](difference_type offset) const { return *(*this + offset); }

    vector_iterator& operator+=(difference_type offset) {
        index_ += offset;
        return *this;
    }
    vector_iterator& operator-=(difference_type offset) { return *this += -offset; }
    vector_iterator& operator++() { return *this += 1; }
    vector_iterator& operator--() { return *this -= 1; }
    vector_iterator operator++(int) { return (*this += 1) - 1; }
    vector_iterator operator--(int) { return (*this -= 1) + 1; }

    friend vector_iterator operator+(vector_iterator at, difference_type offset) { return at += offset; }
    friend vector_iterator operator+(difference_type offset, vector_iterator at) { return at += offset; }
    friend vector_iterator operator-(vector_iterator at, difference_type offset) { return at -= offset; }
    friend difference_type operator-(vector_iterator a, vector_iterator b) { return a.index_ - b.index_; }
    friend bool operator==(vector_iterator a, vector_iterator b) { return a.index_ == b.index_; }
    friend auto operator<=>(vector_iterator a, vector_iterator b) { return a.index_ <=> b.index_; }

private:
    const Items* items_ = nullptr;
    difference_type index_ = 0;
};

} // namespace vex::detail
