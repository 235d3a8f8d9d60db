#include "terms/untyped_vector.hpp"

namespace vex::detail {

untyped_vector::untyped_vector(type_ref type, const backend::command_queue& queue, std::size_t size)
    : type_(std::move(type)), storage_(type_->size, layout::share({queue}, size)) {}

void untyped_vector::read(std::size_t first, std::size_t count, void* host) const {
    storage_.read(first, count, host, completion::blocking, storage_.shape().queues);
}

void untyped_vector::write(const void* host) const {
    storage_.write(0, size(), host, completion::blocking, storage_.shape().queues);
}

} // namespace vex::detail
