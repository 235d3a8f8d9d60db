#include <vexil/compiled/runtime/vector_storage.hpp>

#include "base/text.hpp"
#include "runtime/exchange/rank_transfer.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/recording/recorder.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <string>

namespace vex::detail {
namespace {

/// Calls `transfer(part, offset there, offset in the range, bytes)` for each partition that a range touches.
template <class Transfer>
void for_each_part(const vector_storage& items, std::size_t first, std::size_t count,
                   const queue_list& queues, Transfer transfer) {
    if (first > items.size() || count > items.size() - first)
        throw error(formatted("copy: {} items from index {} do not fit in a vector of {}", count, first,
                              items.size()));
    if (count == 0) return;
    require_same_contexts("copy", items.shape().queues, queues);

    const std::vector<std::size_t>& offsets = items.shape().offsets;
    const std::size_t bytes = items.item_bytes();

    for (std::size_t part = 0; part < queues.size(); ++part) {
        const std::size_t begin = std::max(first, offsets[part]);
        const std::size_t end = std::min(first + count, offsets[part + 1]);
        if (begin >= end) continue;
        transfer(part, (begin - offsets[part]) * bytes, (begin - first) * bytes, (end - begin) * bytes);
    }
}

} // namespace

void require_host_room(std::size_t device_items, std::size_t host_items) {
    if (host_items < device_items)
        throw error(
            formatted("copy: the device vector has {} items but the host range only {}; copy resizes nothing",
                      device_items, host_items));
}

vector_storage::vector_storage(std::size_t item_bytes, handle_maker make_handle)
    : state_(std::make_shared<contents>(contents{item_bytes, make_handle})) {}

// These are compiled here, and not into every kind of expression that holds a vector.
vector_storage::vector_storage(const vector_storage&) noexcept = default;
vector_storage& vector_storage::operator=(const vector_storage&) noexcept = default;
vector_storage::~vector_storage() = default;

buffer& vector_storage::part(std::size_t index) const {
    if (work_recorder* const log = work_recorder::current()) log->note_vector(*this);
    return *state_->parts.at(index);
}

bool vector_storage::is_fixed() const {
    return state_->is_view || state_->is_component ||
           (records_work() && work_recorder::current()->predates(*this));
}

void vector_storage::trade_contents(vector_storage& other) noexcept {
    std::swap(state_->shape, other.state_->shape);
    state_->parts.swap(other.state_->parts);
    std::swap(state_->identity, other.state_->identity);
}

vector_storage::vector_storage(std::size_t item_bytes, layout shape) : vector_storage(item_bytes) {
    allocate(std::move(shape));
}

std::shared_ptr<buffer> vector_storage::untyped_handle() {
    return std::make_shared<buffer>();
}

void vector_storage::take_from(vector_storage& other) noexcept try {
    if (other.is_fixed())
        copy_from(other);
    else
        trade_contents(other);
} catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the other is whole, and any use of this one
                                  // throws
}

void vector_storage::require_resizable() const {
    if (is_view())
        throw error(formatted("resize: this is a sub-range of {} items, and its size is fixed", size()));
}

void vector_storage::adopt(layout shape, std::vector<buffer> parts) {
    hold(std::move(shape), std::move(parts));
    state_->identity = enter_vector(this->shape());
}

void vector_storage::hold(layout shape, std::vector<buffer> parts) {
    require_resizable();
    std::vector<std::shared_ptr<buffer>> handles;
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const std::size_t bytes = byte_count(shape.part_size(part), item_bytes());
        if (bytes > parts[part].bytes())
            throw error(formatted("vector: {} items do not fit in a buffer of {}", shape.part_size(part),
                                  parts[part].bytes() / item_bytes()));
        handles.push_back(state_->make_handle());
        *handles.back() = parts[part].resized(bytes);
    }
    for (const auto& old : state_->parts)
        *old = buffer(); // a recording may be watching it
    state_->shape = std::move(shape);
    state_->parts = std::move(handles);
}

void vector_storage::allocate(layout shape, const void* host, backend::mem_flags flags) {
    std::vector<buffer> parts;
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const void* source = host == nullptr
                                 ? nullptr
                                 : static_cast<const std::byte*>(host) + shape.offsets[part] * item_bytes();
        parts.emplace_back(shape.queues[part], byte_count(shape.part_size(part), item_bytes()), source,
                           flags);
    }
    adopt(std::move(shape), std::move(parts));
}

void vector_storage::copy_from(const vector_storage& source, backend::mem_flags flags) {
    require_resizable();
    shared_call("a copy", source.shape().queues).vector(source);
    vector_storage copy(item_bytes(), state_->make_handle);
    copy.allocate(source.shape(), nullptr, flags);
    for (std::size_t part = 0; part < copy.shape().parts(); ++part)
        copy_bytes(copy.shape().queues[part], source.part(part), 0, copy.part(part), 0,
                   copy.part(part).bytes());
    trade_contents(copy);
}

void vector_storage::alias(const vector_storage& source) {
    std::vector<std::size_t> sizes;
    std::vector<buffer> parts;
    for (const auto& part : source.state_->parts) {
        if (part->bytes() % item_bytes() != 0)
            throw error(
                formatted("reinterpret: a partition of {} bytes is not a whole number of {}-byte items",
                          part->bytes(), item_bytes()));
        sizes.push_back(part->bytes() / item_bytes());
        parts.push_back(*part);
    }
    hold(layout::from_sizes(source.shape().queues, sizes), std::move(parts));
    state_->identity = source.identity();
    state_->is_view = source.is_fixed();
}

void vector_storage::view(const vector_storage& source, std::size_t begin, std::size_t end) {
    if (begin > end || end > source.size())
        throw error(formatted("subrange: items [{}, {}) do not lie within a vector of {}", begin, end,
                              source.size()));

    const queue_list& queues = source.shape().queues;
    std::vector<std::size_t> sizes(queues.size());
    std::vector<buffer> parts(queues.size());
    for_each_part(source, begin, end - begin, queues,
                  [&](std::size_t part, std::size_t offset, std::size_t, std::size_t bytes) {
                      sizes[part] = bytes / item_bytes();
                      parts[part] = source.part(part).window(offset, bytes);
                  });
    hold(layout::from_sizes(queues, sizes), std::move(parts));
    state_->identity = {source.identity().serial, source.identity().first_byte + begin * item_bytes()};
    state_->is_view = true;
}

void vector_storage::fill_zero() {
    shared_call("clear", shape().queues).vector(*this);
    for (std::size_t index = 0; index < shape().parts(); ++index)
        detail::fill_zero(shape().queues[index], part(index));
}

// The first items come from the host and are then doubled, which needs no kernel and so suits any type.
void vector_storage::fill(const void* item) {
    const std::string_view bytes(static_cast<const char*>(item), item_bytes());
    if (bytes.find_first_not_of('\0') == std::string_view::npos) return fill_zero();

    shared_call("a fill", shape().queues).vector(*this).argument("item", digest_of(bytes));
    constexpr std::size_t first_bytes = 1 << 14;
    std::string first(bytes);
    while (first.size() < first_bytes)
        first += first;
    for (std::size_t index = 0; index < shape().parts(); ++index) {
        const backend::command_queue& queue = shape().queues[index];
        const buffer& items = part(index);
        const std::size_t written = std::min(first.size(), items.bytes());
        if (records_work())
            copy_bytes(queue, buffer(queue, written, first.data()), 0, items, 0, written);
        else
            items.write_bytes(queue, 0, written, first.data(), completion::blocking);
        for (std::size_t done = first.size(); done < items.bytes(); done *= 2)
            copy_bytes(queue, items, 0, items, done, std::min(done, items.bytes() - done));
    }
}

void vector_storage::write(std::size_t first, std::size_t count, const void* host, completion wait,
                           const queue_list& queues) const {
    for_each_part(*this, first, count, queues,
                  [&](std::size_t index, std::size_t offset, std::size_t from, std::size_t bytes) {
                      part(index).write_bytes(queues[index], offset, bytes,
                                              static_cast<const std::byte*>(host) + from, wait);
                  });
    enter_write(*this, first, count);
}

void vector_storage::read(std::size_t first, std::size_t count, void* host, completion wait,
                          const queue_list& queues) const {
    if (state_->make_handle != untyped_handle)
        require_unrecorded("a copy to the host (vex::copy, read_data or x[i])");
    require_unrecorded();
    shared_call("a read", queues).vector(*this).number("from index", first).number("count", count);
    rank_group& ranks = ranks_of(queues);
    std::vector<shared_read> shared;
    for_each_part(*this, first, count, queues,
                  [&](std::size_t index, std::size_t offset, std::size_t to, std::size_t bytes) {
                      std::byte* const place = static_cast<std::byte*>(host) + to;
                      if (ranks.size() == 1)
                          return part(index).read_bytes(queues[index], offset, bytes, place, wait);
                      shared.push_back({{queues[index], part(index).window(offset, bytes)}, place});
                  });
    if (!shared.empty()) read_everywhere(ranks, shared);
}

} // namespace vex::detail
