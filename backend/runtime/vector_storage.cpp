#include <vexil/detail/vector_storage.hpp>

#include "core/concat.hpp"
#include "runtime/buffer.hpp"
#include "runtime/crossing.hpp"
#include "runtime/ranks.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// Calls `transfer(part, offset there, offset in the range, bytes)` for each partition that a range touches.
template <class Transfer>
void for_each_piece(const vector_storage& items, std::size_t first, std::size_t count,
                    const queue_list& queues, Transfer transfer) {
    if (first > items.size() || count > items.size() - first)
        throw error(concat("copy: ", count, " items from index ", first, " do not fit in a vector of ",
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
        throw error(concat("copy: the device vector has ", device_items, " items but the host range only ",
                           host_items, "; copy resizes nothing"));
}

vector_storage::vector_storage(std::size_t item_bytes, layout shape) : vector_storage(item_bytes) {
    allocate(std::move(shape));
}

std::shared_ptr<buffer> vector_storage::untyped_handle() {
    return std::make_shared<buffer>();
}

void vector_storage::require_resizable() const {
    if (is_view_)
        throw error(concat("resize: this is a sub-range of ", size(), " items, and its size is fixed"));
}

void vector_storage::adopt(layout shape, std::vector<buffer> parts) {
    require_resizable();
    std::vector<std::shared_ptr<buffer>> handles;
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const std::size_t bytes = byte_count(shape.part_size(part), item_bytes_);
        if (bytes > parts[part].bytes())
            throw error(concat("vector: ", shape.part_size(part), " items do not fit in a buffer of ",
                               parts[part].bytes() / item_bytes_));
        handles.push_back(make_handle_());
        *handles.back() = parts[part].resized(bytes);
    }
    shape_ = std::move(shape);
    parts_ = std::move(handles);
}

void vector_storage::allocate(layout shape, const void* host, backend::mem_flags flags) {
    std::vector<buffer> parts;
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const void* source = host == nullptr
                                 ? nullptr
                                 : static_cast<const std::byte*>(host) + shape.offsets[part] * item_bytes_;
        parts.emplace_back(shape.queues[part], byte_count(shape.part_size(part), item_bytes_), source, flags);
    }
    adopt(std::move(shape), std::move(parts));
}

void vector_storage::copy_from(const vector_storage& source, backend::mem_flags flags) {
    require_resizable();
    vector_storage copy(item_bytes_, make_handle_);
    copy.allocate(source.shape_, nullptr, flags);
    for (std::size_t part = 0; part < copy.shape_.parts(); ++part)
        copy_bytes(copy.shape_.queues[part], source.part(part), 0, copy.part(part), 0,
                   copy.part(part).bytes());
    *this = std::move(copy);
}

void vector_storage::alias(const vector_storage& source) {
    std::vector<std::size_t> sizes;
    std::vector<buffer> parts;
    for (const auto& part : source.parts_) {
        if (part->bytes() % item_bytes_ != 0)
            throw error(concat("reinterpret: a partition of ", part->bytes(),
                               " bytes is not a whole number of ", item_bytes_, "-byte items"));
        sizes.push_back(part->bytes() / item_bytes_);
        parts.push_back(*part);
    }
    adopt(layout::from_sizes(source.shape_.queues, sizes), std::move(parts));
}

void vector_storage::view(const vector_storage& source, std::size_t begin, std::size_t end) {
    if (begin > end || end > source.size())
        throw error(
            concat("subrange: items [", begin, ", ", end, ") do not lie within a vector of ", source.size()));

    const queue_list& queues = source.shape_.queues;
    std::vector<std::size_t> sizes(queues.size());
    std::vector<buffer> parts(queues.size());
    for_each_piece(source, begin, end - begin, queues,
                   [&](std::size_t part, std::size_t offset, std::size_t, std::size_t bytes) {
                       sizes[part] = bytes / item_bytes_;
                       parts[part] = source.part(part).window(offset, bytes);
                   });
    adopt(layout::from_sizes(queues, sizes), std::move(parts));
    is_view_ = true;
}

void vector_storage::fill_zero() {
    for (std::size_t index = 0; index < shape_.parts(); ++index)
        detail::fill_zero(shape_.queues[index], part(index));
}

void vector_storage::write(std::size_t first, std::size_t count, const void* host, completion wait,
                           const queue_list& queues) const {
    for_each_piece(*this, first, count, queues,
                   [&](std::size_t index, std::size_t offset, std::size_t from, std::size_t bytes) {
                       part(index).write_bytes(queues[index], offset, bytes,
                                               static_cast<const std::byte*>(host) + from, wait);
                   });
}

void vector_storage::read(std::size_t first, std::size_t count, void* host, completion wait,
                          const queue_list& queues) const {
    rank_group& ranks = ranks_of(queues);
    std::vector<shared_read> shared;
    for_each_piece(*this, first, count, queues,
                   [&](std::size_t index, std::size_t offset, std::size_t to, std::size_t bytes) {
                       std::byte* const place = static_cast<std::byte*>(host) + to;
                       if (ranks.size() == 1)
                           return part(index).read_bytes(queues[index], offset, bytes, place, wait);
                       shared.push_back({{queues[index], part(index).window(offset, bytes)}, place});
                   });
    if (!shared.empty()) read_everywhere(ranks, shared);
}

} // namespace vex::detail
