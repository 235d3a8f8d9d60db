// Records on one device.
#pragma once

#include <vexil/detail/term.hpp>
#include <vexil/function.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace vex::detail::mapreduce {

/// A vector on one device, whose type is known at run time. Copies share it, and so do its terms.
class untyped_vector {
public:
    untyped_vector(type_ref type, const backend::command_queue& queue, std::size_t size = 0);

    /// Evaluates an expression that has a size.
    untyped_vector(const backend::command_queue& queue, const term& value);

    const type_ref& type() const { return type_; }
    const backend::command_queue& queue() const { return storage_->shape().queues.front(); }
    std::size_t size() const { return storage_->size(); }
    const buffer& memory() const { return storage_->part(0); }

    /// As an output, it may be resized.
    term items() const;
    term address() const;

    void read(std::size_t first, std::size_t count, void* host) const;
    void write(const void* host) const;

private:
    type_ref type_;
    std::shared_ptr<vector_storage> storage_;
};

/// `size` numbers from `first`.
term indices(std::size_t size, std::uint64_t first = 0);

/// A scalar that its term keeps.
template <class T>
term held(const T& value) {
    const auto copy = std::make_shared<T>(value);
    return {make_leaf(node_kind::scalar, type_of<T>()), {{.value = copy.get(), .owner = copy}}};
}

bool is_string(const type_ref& type);

/// The type of a column's items: its own, or string_cell.
const type_ref& stored_type(const type_ref& type);

/// Keys or values. A column of fixed-size items has an empty heap.
struct column {
    /// Throws if the heap is too large.
    column(const type_ref& of, const backend::command_queue& queue, std::size_t size = 0,
           std::size_t words = 0);

    /// A string is given as `function(cells, heap, i)`, by default as `bytes`.
    term view(const function_ref& function = nullptr) const;

    /// The items with these indices. It shares the heap.
    column gathered(const term& index) const;

    /// The same items, in a heap that holds nothing else.
    column packed() const;

    type_ref type;
    untyped_vector items;
    untyped_vector heap;
};

struct table {
    const backend::command_queue& queue() const { return keys.items.queue(); }
    std::size_t size() const { return keys.items.size(); }
    std::size_t bytes_held() const;
    table gathered(const term& index) const { return {keys.gathered(index), values.gathered(index)}; }

    column keys;
    column values;
};

/// One after another. There is at least one.
column joined(const std::vector<column>& pieces);
table joined(std::vector<table> pieces);

} // namespace vex::detail::mapreduce
