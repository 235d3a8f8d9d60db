#include "runtime/exchange/shared_call.hpp"

#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/queues/state.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

/// Padding holds anything, so it is left out, and so are the types that may hide some.
void hash_value(hasher& into, const type_info& type, const char* value) {
    if (type.kind == type_kind::lanes)
        into.add({value, parse_vector_name(type.name).count * type.component->size});
    else if (type.is_arithmetic() || type.kind == type_kind::boolean)
        into.add({value, type.size});
    for (const field_info& field : type.fields)
        for (std::size_t n = 0; n < field.count(); ++n)
            hash_value(into, *field.type, value + field.offset + n * field.type->size);
}

/// A vector on the queues of a single rank may be that rank's own affair.
bool spans_ranks(const queue_list& queues) {
    return ranks_of(queues).size() > 1 && owner_of(queues.front()) != owner_of(queues.back());
}

} // namespace

shared_call::shared_call(const char* operation, const queue_list& queues) : operation_(operation) {
    if (rank_group& ranks = ranks_of(queues); ranks.size() > 1) ranks_ = &ranks;
}

shared_call& shared_call::argument(std::string_view name, const digest& content) {
    if (ranks_ != nullptr) ranks_->log().add(formatted("{}: {}", operation_, name), content);
    return *this;
}

shared_call& shared_call::number(std::string_view name, std::size_t value) {
    return ranks_ == nullptr ? *this : argument(formatted("{} {}", name, value), {});
}

shared_call& shared_call::vector(const vector_storage& items) {
    if (ranks_ == nullptr) return *this;
    const auto [serial, first_byte] = items.identity();
    return argument(formatted("vector number {} from index {}", serial, first_byte / items.item_bytes()), {});
}

shared_call& shared_call::function(const function_ref& called) {
    return ranks_ == nullptr || !called ? *this : argument("the function " + called->name, called->id);
}

shared_call& shared_call::value(std::string_view name, const type_info& type, const void* value) {
    if (ranks_ == nullptr || value == nullptr) return *this;
    hasher content;
    hash_value(content, type, static_cast<const char*>(value));
    return argument(name, content.finish());
}

void shared_call::compare_now() {
    if (ranks_ != nullptr) ranks_->barrier();
}

void enter_size(const queue_list& queues, std::size_t size) {
    if (spans_ranks(queues)) shared_call("a vector", queues).number("size", size);
}

vector_identity enter_vector(const layout& shape) {
    if (!spans_ranks(shape.queues)) return {};
    const std::uint64_t serial = ranks_of(shape.queues).next_serial();
    shared_call("a new vector", shape.queues).number("number", serial);
    return {serial};
}

void enter_write(const vector_storage& items, std::size_t first, std::size_t count) {
    const layout& shape = items.shape();
    if (count == 0) return;
    rank_group* ranks = shape.queues.front().context().state().place.ranks.get();
    if (ranks == nullptr || (ranks->is_alone() && std::ranges::none_of(shape.queues, is_remote))) return;

    const auto [serial, first_byte] = items.identity();
    const auto byte_of = [&, start = first_byte](std::size_t item) {
        return start + item * items.item_bytes();
    };
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const std::size_t begin = std::max(first, shape.offsets[part]);
        const std::size_t end = std::min(first + count, shape.offsets[part + 1]);
        if (begin < end)
            ranks->log().writes.push_back(
                {owner_of(shape.queues[part]),
                 hasher().add(serial).add(byte_of(begin)).add(byte_of(end)).finish().low});
    }
}

} // namespace vex::detail
