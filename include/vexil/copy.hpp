// Copies between host and device. Nothing is resized.
// A copy that does not block needs its host memory until the queues finish. A leading list of queues sends
// the copy through those, which must be in the vector's contexts.
#pragma once

#include <vexil/vector.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <vector>

namespace vex {

namespace detail {

template <class T, class U>
void download(const queue_list& queues, const vector<T>& source, U* target, bool blocking) {
    if constexpr (std::same_as<T, U>) {
        source.storage().read(0, source.size(), target, blocking_if(blocking), queues);
    } else {
        std::vector<T> items(source.size());
        detail::download(queues, source, items.data(), true);
        std::transform(items.begin(), items.end(), target,
                       [](const T& item) { return static_cast<U>(item); });
    }
}

template <class U, class T>
void upload(const queue_list& queues, const U* source, vector<T>& target, bool blocking) {
    if constexpr (std::same_as<T, U>) {
        target.storage().write(0, target.size(), source, blocking_if(blocking), queues);
    } else {
        std::vector<T> items(target.size());
        std::transform(source, source + items.size(), items.begin(),
                       [](const U& item) { return static_cast<T>(item); });
        detail::upload(queues, items.data(), target, true);
    }
}

template <class Iterator, class T>
concept host_iterator_of =
    std::contiguous_iterator<Iterator> && std::same_as<std::iter_value_t<Iterator>, std::remove_const_t<T>>;

} // namespace detail

template <class T, class U>
void copy(const std::vector<backend::command_queue>& queues, const vector<T>& source, U* target,
          bool blocking = true) {
    detail::download(queues, source, target, blocking);
}

template <class U, class T>
void copy(const std::vector<backend::command_queue>& queues, const U* source, vector<T>& target,
          bool blocking = true) {
    detail::upload(queues, source, target, blocking);
}

template <class T, class U, class Allocator>
void copy(const std::vector<backend::command_queue>& queues, const vector<T>& source,
          std::vector<U, Allocator>& target, bool blocking = true) {
    detail::require_host_room(source.size(), target.size());
    vex::copy(queues, source, target.data(), blocking);
}

template <class U, class Allocator, class T>
void copy(const std::vector<backend::command_queue>& queues, const std::vector<U, Allocator>& source,
          vector<T>& target, bool blocking = true) {
    detail::require_host_room(target.size(), source.size());
    vex::copy(queues, source.data(), target, blocking);
}

template <class T, detail::host_iterator_of<T> Host>
Host copy(const std::vector<backend::command_queue>& queues, detail::vector_iterator<T> first,
          detail::vector_iterator<T> last, Host target, bool blocking = true) {
    first.storage().read(first.index(), static_cast<std::size_t>(last - first), std::to_address(target),
                         detail::blocking_if(blocking), queues);
    return target + (last - first);
}

template <class T, detail::host_iterator_of<T> Host>
    requires(!std::is_const_v<T>)
detail::vector_iterator<T> copy(const std::vector<backend::command_queue>& queues, Host first, Host last,
                                detail::vector_iterator<T> target, bool blocking = true) {
    target.storage().write(target.index(), static_cast<std::size_t>(last - first), std::to_address(first),
                           detail::blocking_if(blocking), queues);
    return target + (last - first);
}

// The same, through the vector's own queues.
template <class T, class Host>
    requires requires(const vector<T>& source, Host& target) {
        vex::copy(source.queue_list(), source, target);
    }
void copy(const vector<T>& source, Host&& target, bool blocking = true) {
    vex::copy(source.queue_list(), source, target, blocking);
}

template <class Host, class T>
    requires requires(const Host& source, vector<T>& target) {
        vex::copy(target.queue_list(), source, target);
    }
void copy(const Host& source, vector<T>& target, bool blocking = true) {
    vex::copy(target.queue_list(), source, target, blocking);
}

template <class T, detail::host_iterator_of<T> Host>
Host copy(detail::vector_iterator<T> first, detail::vector_iterator<T> last, Host target,
          bool blocking = true) {
    return vex::copy(first.storage().shape().queues, first, last, target, blocking);
}

template <class T, detail::host_iterator_of<T> Host>
detail::vector_iterator<T> copy(Host first, Host last, detail::vector_iterator<T> target,
                                bool blocking = true) {
    return vex::copy(target.storage().shape().queues, first, last, target, blocking);
}

template <class T, class U>
void copy(const vector<T>& source, vector<U>& target) {
    target = source;
}

} // namespace vex
