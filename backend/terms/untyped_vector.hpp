#pragma once

#include "terms/operand.hpp"

#include <cstddef>

namespace vex::detail {

/// A vector on one device, whose type is known at run time. Copies share it, and so do its terms.
class untyped_vector {
public:
    untyped_vector(type_ref type, const backend::command_queue& queue, std::size_t size = 0);

    const type_ref& type() const { return type_; }
    const backend::command_queue& queue() const { return storage_.shape().queues.front(); }
    std::size_t size() const { return storage_.size(); }
    const buffer& memory() const { return storage_.part(0); }

    /// As an output, it may be resized.
    term items() const { return vector_term(type_, storage_); }
    term address() const { return address_term(items()); }

    void read(std::size_t first, std::size_t count, void* host) const;
    void write(const void* host) const;

private:
    type_ref type_;
    vector_storage storage_;
};

} // namespace vex::detail
