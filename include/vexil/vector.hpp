// A vector whose items live on one or more devices.
#pragma once

#include <vexil/compiled/runtime/vector_storage.hpp>
#include <vexil/context.hpp>
#include <vexil/detail/vector_iterator.hpp>
#include <vexil/error.hpp>
#include <vexil/expression.hpp>
#include <vexil/operators.hpp>
#include <vexil/partition.hpp>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#ifdef VEXCL_SHOW_COPIES
#include <iostream>
#endif

namespace vex {

namespace detail {

/// A size as a first parameter. A plain size_t would accept a Context, which converts to bool.
struct item_count {
    item_count(std::size_t items) : value(items) {}
    std::size_t value;
};

/// What a vector of `T` can be filled with. A literal 0 is one of these, and not a null pointer.
template <class Value, class T>
concept fill_value = std::convertible_to<Value, T> && !std::is_pointer_v<Value> && !std::is_array_v<Value> &&
                     !std::is_null_pointer_v<Value>;

} // namespace detail

/// Items in the memory of one or more devices. Each queue holds a contiguous partition. Operations are queued
/// in order; those that return data wait.
template <class T>
class vector : public vector_expression<vector<T>> {
    static_assert(std::is_trivially_copyable_v<T>, "the items of a vex::vector must be trivially copyable");
    static_assert(!std::same_as<T, bool>, "devices cannot store bool: use vex::vector<char>");

    using queues = std::vector<backend::command_queue>;
    static constexpr backend::mem_flags read_write = backend::MEM_READ_WRITE;

public:
    using value_type = T;
    using size_type = std::size_t;
    /// What `x[i]` gives. It converts to an item and can be assigned one, and each is a transfer.
    using element = detail::item_proxy<T>;
    using iterator = detail::vector_iterator<T>;
    using const_iterator = detail::vector_iterator<const T>;

    /// Has no queues. As the target of an operation it takes the size and queues of the source.
    vector() = default;

    /// The contents are unspecified.
    vector(const queues& on, std::size_t size) { resize(on, size); }

    /// A null pointer, which is also what a `0` or a `{}` becomes here, gives zeros.
    vector(const queues& on, std::size_t size, const T* host, backend::mem_flags flags = read_write) {
        resize(on, size, host, flags);
    }

    vector(const queues& on, const std::vector<T>& host, backend::mem_flags flags = read_write)
        : vector(on, host.size(), host.data(), flags) {}

    vector(const queues& on, std::initializer_list<T> host, backend::mem_flags flags = read_write)
        : vector(on, host.size(), host.begin(), flags) {}

    /// Every item is a copy of `value`.
    template <detail::fill_value<T> Value>
    vector(const queues& on, std::size_t size, const Value& value, backend::mem_flags flags = read_write) {
        resize(on, size, value, flags);
    }

#ifndef VEXCL_NO_STATIC_CONTEXT_CONSTRUCTORS
    /// This one and the next three are on the current context.
    explicit vector(detail::item_count size) : vector(current_context(), size.value) {}
    explicit vector(detail::item_count size, const T* host, backend::mem_flags flags = read_write)
        : vector(current_context(), size.value, host, flags) {}
    vector(const std::vector<T>& host, backend::mem_flags flags = read_write)
        : vector(current_context(), host, flags) {}

    template <std::integral Size, detail::fill_value<T> Value>
    vector(Size size, const Value& value, backend::mem_flags flags = read_write)
        : vector(current_context(), static_cast<std::size_t>(size), value, flags) {}
#endif

    /// Shares the first `size` items of a buffer; 0 means all of it.
    vector(const backend::command_queue& queue, const backend::device_vector<T>& items,
           std::size_t size = 0) {
        items.require_usable_on(queue);
        const std::size_t count = size == 0 ? items.size() : size;
        storage_.adopt(detail::layout::share({queue}, count), {items});
    }

#ifdef VEXCL_NO_COPY_CONSTRUCTORS
    vector(const vector&) = delete;
#else
    vector(const vector& other) : vector_expression<vector>() {
#ifdef VEXCL_SHOW_COPIES
        std::cout << "Copying a vex::vector<" << type_name<T>() << "> of " << other.size() << " items\n";
#endif
        storage_.copy_from(other.storage_);
    }
#endif

    /// A sub-range or a component keeps its memory, so its items are copied.
    vector(vector&& other) noexcept { storage_.take_from(other.storage_); }

    /// Takes the size and queues of the expression.
    template <expression E>
        requires detail::expression_of<E, T>
    vector(const E& value) {
        *this = value;
    }

    /// One kernel evaluates the expression. The sizes must match.
    template <detail::expression_of<T> E>
    const vector& operator=(const E& value) {
        detail::assign(detail::lower(detail::as_node(*this)), detail::lower_operand(value));
        return *this;
    }

    /// Item by item, like any other expression: it never resizes a vector that has queues.
    const vector& operator=(const vector& other) {
        if (nparts() == 0)
            storage_.copy_from(other.storage_);
        else if (this != std::addressof(other))
            operator= <vector>(other);
        return *this;
    }

    /// Takes the other's memory, whatever its size. With a sub-range or a component on either side, it
    /// copies.
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): a copy can fail
    const vector& operator=(vector&& other) & {
        if (!other.storage_.is_fixed() && !storage_.is_fixed())
            storage_.trade_contents(other.storage_);
        else if (!storage_.is_fixed())
            storage_.copy_from(other.storage_);
        else
            detail::copy_items(other.storage_, storage_);
        return *this;
    }

    /// A temporary target, such as `x.reinterpret<U>()`, is there for the memory that it shares.
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): a copy can fail
    const vector& operator=(vector&& other) && {
        detail::copy_items(other.storage_, storage_);
        return *this;
    }

    /// All forms of resize discard the contents.
    void resize(const queues& on, std::size_t size) { storage_.allocate(detail::layout::share(on, size)); }
    void resize(const queues& on, std::size_t size, const T* host, backend::mem_flags flags = read_write) {
        storage_.allocate(detail::layout::share(on, size), host, flags);
        if (host == nullptr) clear();
    }
    void resize(const queues& on, const std::vector<T>& host, backend::mem_flags flags = read_write) {
        resize(on, host.size(), host.data(), flags);
    }
    void resize(const queues& on, std::initializer_list<T> host, backend::mem_flags flags = read_write) {
        resize(on, host.size(), host.begin(), flags);
    }
    template <detail::fill_value<T> Value>
    void resize(const queues& on, std::size_t size, const Value& value,
                backend::mem_flags flags = read_write) {
        const auto item = static_cast<T>(value);
        storage_.allocate(detail::layout::share(on, size), nullptr, flags);
        storage_.fill(std::addressof(item));
    }
    template <std::integral Size, detail::fill_value<T> Value>
    void resize(Size size, const Value& value, backend::mem_flags flags = read_write) {
        resize(current_context(), static_cast<std::size_t>(size), value, flags);
    }
    void resize(detail::item_count size) { resize(current_context(), size.value); }
    void resize(detail::item_count size, const T* host, backend::mem_flags flags = read_write) {
        resize(current_context(), size.value, host, flags);
    }
    void resize(const vector& other, backend::mem_flags flags = read_write) {
        storage_.copy_from(other.storage_, flags);
    }

    /// Writes zeros. The size stays.
    void clear() { storage_.fill_zero(); }

    /// With a sub-range or a component on either side, it swaps the items, and the sizes must match.
    // NOLINTNEXTLINE(performance-noexcept-swap): copies can fail
    void swap(vector& other) { detail::swap_items(storage_, other.storage_); }

    /// The number of items.
    std::size_t size() const { return storage_.size(); }
    /// The number of partitions, which is that of its queues.
    std::size_t nparts() const { return storage_.shape().parts(); }
    /// The number of items in partition `d`.
    std::size_t part_size(std::size_t d) const { return storage_.shape().part_size(d); }
    /// The index of that partition's first item.
    std::size_t part_start(std::size_t d) const { return partition().at(d); }
    /// Where each partition starts, and then the size.
    const std::vector<std::size_t>& partition() const { return storage_.shape().offsets; }
    /// The queue of each partition.
    const queues& queue_list() const { return storage_.shape().queues; }

    /// The buffer of one partition.
    backend::device_vector<T>& operator()(std::size_t d = 0) {
        return static_cast<backend::device_vector<T>&>(storage_.part(d));
    }
    const backend::device_vector<T>& operator()(std::size_t d = 0) const {
        return static_cast<const backend::device_vector<T>&>(storage_.part(d));
    }

    /// Waits, and gives partition `d` as an array on the host. Changes go back when that is destroyed.
    auto map(std::size_t d = 0) { return (*this)(d).map(queue_list().at(d)); }
    auto map(std::size_t d = 0) const { return (*this)(d).map(queue_list().at(d)); }

    /// The same memory as items of another type.
    template <class U>
    vector<U> reinterpret() const {
        return vector<U>(storage_);
    }

    /// One item, for the host. Each access blocks.
    element operator[](std::size_t index) { return {storage_, index}; }
    detail::item_proxy<const T> operator[](std::size_t index) const { return {storage_, index}; }
    /// The same, but it throws std::out_of_range at once for an index that is too large.
    element at(std::size_t index) { return (*this)[checked(index)]; }
    detail::item_proxy<const T> at(std::size_t index) const { return (*this)[checked(index)]; }

    /// In a lambda, which can read the item but not change it. The index is checked on the device.
    template <class Index>
    const symbolic<T> operator[](const symbolic<Index>& index) const {
        return detail::item_at<T>(storage_, index);
    }

    /// Copies `count` items, from item `first` on, to the host.
    void read_data(std::size_t first, std::size_t count, T* host, bool blocking = true) const {
        storage_.read(first, count, host, detail::blocking_if(blocking), queue_list());
    }
    /// The same, from the host.
    void write_data(std::size_t first, std::size_t count, const T* host, bool blocking = true) {
        storage_.write(first, count, host, detail::blocking_if(blocking), queue_list());
    }

    iterator begin() { return {storage_, 0}; }
    iterator end() { return {storage_, size()}; }
    const_iterator begin() const { return {storage_, 0}; }
    const_iterator end() const { return {storage_, size()}; }

    /// The address of each item, in an expression. It also converts to a pointer to this vector.
    const detail::item_address<vector, T, detail::vector_ref<T>> operator&() {
        return {this, detail::refer_to(*this)};
    }
    const detail::item_address<const vector, const T, detail::vector_ref<const T>> operator&() const {
        return {this, detail::refer_to(*this)};
    }

    /// @private
    detail::vector_storage& storage() { return storage_; }
    /// @private
    const detail::vector_storage& storage() const { return storage_; }

private:
    template <class>
    friend class vector;

    explicit vector(const detail::vector_storage& shared) { storage_.alias(shared); }

    static std::shared_ptr<detail::buffer> make_handle() {
        return std::make_shared<backend::device_vector<T>>();
    }

    std::size_t checked(std::size_t index) const {
        if (index < size()) return index;
        throw std::out_of_range("vector::at: index " + std::to_string(index) + " but only " +
                                std::to_string(size()) + " items");
    }

    detail::vector_storage storage_{sizeof(T), make_handle};
};

/// `x[i]` in an expression is a scalar, which is read when the expression is built.
template <class Item>
struct operand_traits<detail::item_proxy<Item>> {
    static std::remove_const_t<Item> as_expression(const detail::item_proxy<Item>& item) { return item; }
};

/// As the member.
template <class T>
void swap(vector<T>& a, vector<T>& b) { // NOLINT(performance-noexcept-swap): as the member
    a.swap(b);
}

namespace detail {

template <class T, class Raw>
vector<T> adopt_vector(const backend::driver& source, const backend::command_queue& queue, Raw memory,
                       std::size_t size) {
    const buffer items = buffer::adopt(source, to_handle(memory), queue, size, sizeof(T), alignof(T));
    return vector<T>(queue, backend::device_vector<T>(items));
}

} // namespace detail

/// A vector over items that stay the caller's: in the host's memory on the CPU backend, and in device or
/// managed memory on CUDA.
template <class T>
    requires detail::device_value<T>
vector<T> adopt(const backend::command_queue& queue, T* items, std::size_t size) {
    const auto memory = detail::buffer::adopt_pointer(queue, items, size, sizeof(T), alignof(T));
    return vector<T>(queue, backend::device_vector<T>(memory));
}

} // namespace vex

// The general std::swap goes through moves, and those must leave a sub-range or a component where it is.
namespace std {
using vex::swap; // NOLINT(bugprone-std-namespace-modification)
} // namespace std
