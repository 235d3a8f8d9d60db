// Files in NumPy's .npy format. All these calls block, and their errors name the file.
#pragma once

#include <vexil/multi_array.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace vex {

namespace detail {

template <class T>
concept npy_item = device_number<computed_t<T>> || complex_number<T>;

/// Checks the file, and then fills the vector that `allocate` gives for its shape. Without `axes`, any will
/// do.
void read_npy(const queue_list& queues, const std::string& path, const type_ref& item,
              std::optional<std::size_t> axes,
              const std::function<vector_storage(const array_shape&)>& allocate);

void write_npy(const std::string& path, const term& value);

} // namespace detail

/// Writes an array, a vector or any expression, whole or not at all. NumPy has no bfloat16, so those become
/// floats.
template <expression E>
    requires detail::npy_item<detail::value_t<E>>
void save_npy(const std::string& path, const E& value) {
    detail::write_npy(path, detail::lower_operand(value));
}

/// The file must have N axes. Its items may be of another type, if each has a `T` that is equal to it.
template <detail::npy_item T, std::size_t N>
multi_array<T, N> load_npy(const std::vector<backend::command_queue>& queues, const std::string& path) {
    multi_array<T, N> array;
    detail::read_npy(queues, path, detail::type_of<T>(), N, [&](const detail::array_shape& shape) {
        array.resize(queues, shape.data());
        return array.vec().storage();
    });
    return array;
}

/// The items of a file with any number of axes, row-major.
template <detail::npy_item T>
vector<T> load_npy(const std::vector<backend::command_queue>& queues, const std::string& path) {
    vector<T> items;
    detail::read_npy(queues, path, detail::type_of<T>(), std::nullopt, [&](const detail::array_shape& shape) {
        items.resize(queues, detail::items_in(shape));
        return items.storage();
    });
    return items;
}

/// Reads only the header.
std::vector<std::size_t> npy_shape(const std::string& path);

} // namespace vex
