#pragma once

#include <vexil/vector.hpp>

#include <cstddef>

namespace vex::detail {

template <class T, class Raw>
vector<T> adopt_vector(const backend::driver& source, const backend::command_queue& queue, Raw memory,
                       std::size_t size) {
    const buffer items = buffer::adopt(source, detail::to_handle(memory), queue, size, sizeof(T), alignof(T));
    return vector<T>(queue, backend::device_vector<T>(items));
}

} // namespace vex::detail
