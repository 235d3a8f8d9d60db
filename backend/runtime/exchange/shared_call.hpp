// Every rank must make the same calls on the queues that they share. Each enters what it is asked to do in
// its log, and the ranks compare their logs before any bytes pass between them.
//
// What is entered comes from the caller's arguments alone, and never from a device's tuning or a cache, which
// may differ between ranks. Nothing is entered in one process, or inside `rank_group::alone`.
#pragma once

#include "base/rank_group.hpp"

#include <vexil/compiled/describe/function_info.hpp>
#include <vexil/compiled/runtime/vector_storage.hpp>

#include <string_view>

namespace vex::detail {

/// Each method enters one argument of an operation.
class shared_call {
public:
    shared_call(const char* operation, const queue_list& queues);

    /// Whether there are other ranks, so that the methods do anything.
    explicit operator bool() const { return ranks_ != nullptr; }

    shared_call& argument(std::string_view name, const digest& content);
    shared_call& number(std::string_view name, std::size_t value);
    shared_call& vector(const vector_storage& items);

    // The function and the value may be null.
    shared_call& function(const function_ref& called);
    shared_call& value(std::string_view name, const type_info& type, const void* value);

    template <class T>
    shared_call& list(std::string_view name, const std::vector<T>& items) {
        if (ranks_ == nullptr) return *this;
        return argument(name,
                        digest_of({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)}));
    }

    /// For an operation that may give a result without communicating.
    void compare_now();

private:
    const char* operation_;
    rank_group* ranks_ = nullptr;
};

/// Enters a size that is to be shared out among the queues.
void enter_size(const queue_list& queues, std::size_t size);

/// Enters a new vector, and numbers it if it spans ranks. Its size is left out, since that of a primitive's
/// scratch may be known only to the owner of each partition.
vector_identity enter_vector(const layout& shape);

/// Enters a copy from the host. A rank may leave out the items of others, but must not give them any that
/// they do not give themselves, since those would be lost.
void enter_write(const vector_storage& items, std::size_t first, std::size_t count);

} // namespace vex::detail
