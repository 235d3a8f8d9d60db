// Integers whose width is known only at run time.
#pragma once

#include <vexil/compiled/sparse/sparse.hpp>

#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

namespace vex::detail {

template <class Signed>
std::size_t read_index(const index_array& array, std::size_t i) {
    Signed index;
    std::memcpy(&index, static_cast<const std::byte*>(array.data) + i * sizeof index, sizeof index);
    return array.is_signed ? static_cast<std::size_t>(index)
                           : static_cast<std::make_unsigned_t<Signed>>(index);
}

/// A negative index wraps around.
inline std::size_t index_at(const index_array& array, std::size_t i) {
    if (array.item_bytes == 4) return read_index<std::int32_t>(array, i);
    if (array.item_bytes == 8) return read_index<std::int64_t>(array, i);
    return array.item_bytes == 2 ? read_index<std::int16_t>(array, i) : read_index<std::int8_t>(array, i);
}

/// Indices on their way to a device. They begin uninitialised, and wrap around to their type.
class index_list {
public:
    index_list(const type_info& type, std::size_t size)
        : item_bytes_(type.size), bytes_(byte_count(size, type.size)),
          items_(std::make_unique_for_overwrite<std::byte[]>(bytes_)) {}

    void set(std::size_t i, std::uint64_t index) {
        const auto narrow = static_cast<std::uint32_t>(index);
        if (item_bytes_ == sizeof narrow)
            std::memcpy(&items_[i * sizeof narrow], &narrow, sizeof narrow);
        else
            std::memcpy(&items_[i * sizeof index], &index, sizeof index);
    }

    buffer upload(const backend::command_queue& queue) const { return {queue, bytes_, items_.get()}; }

private:
    std::size_t item_bytes_;
    std::size_t bytes_;
    std::unique_ptr<std::byte[]> items_;
};

inline buffer upload_indices(const backend::command_queue& queue, const type_info& type,
                             const std::vector<std::size_t>& indices) {
    index_list list(type, indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i)
        list.set(i, indices[i]);
    return list.upload(queue);
}

} // namespace vex::detail
