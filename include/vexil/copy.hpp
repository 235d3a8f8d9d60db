// Copies between host and device. Nothing is resized.
// A copy that does not block needs its host memory until the queues finish. A leading list of queues sends
// the copy through those, which must be in the vector's contexts.
#pragma once

#include <vexil/compiled/algorithms/gather.hpp>
#include <vexil/vector.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <vector>

namespace vex {

namespace detail {

/// Some types, such as AMGCL's blocks, convert only by assignment.
template <class To, class From>
To converted_item(const From& item) {
    if constexpr (requires { static_cast<To>(item); } &&
                  !(std::is_aggregate_v<To> && std::is_assignable_v<To&, From>)) {
        return static_cast<To>(item);
    } else {
        To converted{};
        converted = item;
        return converted;
    }
}

template <class T, class U>
void download(const queue_list& queues, const vector<T>& source, U* target, bool blocking) {
    if constexpr (std::same_as<T, U>) {
        source.storage().read(0, source.size(), target, blocking_if(blocking), queues);
    } else {
        std::vector<T> items(source.size());
        detail::download(queues, source, items.data(), true);
        std::transform(items.begin(), items.end(), target, converted_item<U, T>);
    }
}

template <class U, class T>
void upload(const queue_list& queues, const U* source, vector<T>& target, bool blocking) {
    if constexpr (std::same_as<T, U>) {
        target.storage().write(0, target.size(), source, blocking_if(blocking), queues);
    } else {
        std::vector<T> items(target.size());
        std::transform(source, source + items.size(), items.begin(), converted_item<T, U>);
        detail::upload(queues, items.data(), target, true);
    }
}

template <class Host>
concept host_range = requires(Host& items) {
    { std::ranges::begin(items) } -> std::contiguous_iterator;
    std::ranges::size(items);
} && !std::same_as<std::remove_cvref_t<Host>, queue_list>;

template <class Host>
concept host_memory = host_range<Host> || std::is_pointer_v<std::remove_cvref_t<Host>>;

template <host_memory Host>
auto* host_items(Host& host, std::size_t needed) {
    if constexpr (host_range<Host>) {
        require_host_room(needed, std::ranges::size(host));
        return std::ranges::data(host);
    } else {
        return host;
    }
}

template <class Iterator, class T>
concept host_iterator_of =
    std::contiguous_iterator<Iterator> && std::same_as<std::iter_value_t<Iterator>, std::remove_const_t<T>>;

} // namespace detail

/// The host's side is a pointer, or a contiguous range that is at least as long as the vector.
template <class T, detail::host_memory Host>
void copy(const std::vector<backend::command_queue>& queues, const vector<T>& source, Host&& target,
          bool blocking = true) {
    detail::download(queues, source, detail::host_items(target, source.size()), blocking);
}

template <detail::host_memory Host, detail::output_vector Vector>
void copy(const std::vector<backend::command_queue>& queues, Host&& source, Vector&& target,
          bool blocking = true) {
    detail::upload(queues, detail::host_items(source, target.size()), target, blocking);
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

/// The same, through the vector's own queues.
template <class T, detail::host_memory Host>
void copy(const vector<T>& source, Host&& target, bool blocking = true) {
    vex::copy(source.queue_list(), source, target, blocking);
}

template <detail::host_memory Host, detail::output_vector Vector>
void copy(Host&& source, Vector&& target, bool blocking = true) {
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

/// Between two vectors it is an assignment.
template <class T, detail::output_vector Vector>
void copy(const vector<T>& source, Vector&& target) {
    target = source;
}

// Moves chosen items of a vector, on any number of devices, to and from the host.

namespace detail {

/// A pointer has no size to check.
template <class Host>
void require_room_in(const Host& host, const item_picks& picks) {
    if constexpr (requires { std::size(host); })
        picks.require_room(static_cast<std::size_t>(std::size(host)));
}

} // namespace detail

/// Copies chosen items of a vector to the host. The indices may come in any order and repeat. They are
/// checked and sent to the devices once.
class gather {
public:
    gather(const std::vector<backend::command_queue>& queues, std::size_t vector_size,
           const std::vector<std::size_t>& indices)
        : picks_("gather", queues, vector_size, indices) {}

    /// Sets `target[i] = source[indices[i]]`. Blocks.
    template <detail::is_vector Vector, class Host>
    void operator()(const Vector& source, Host&& target) const {
        detail::require_room_in(target, picks_);
        std::vector<detail::value_t<Vector>> items(picks_.slot_count());
        picks_.read(detail::lower(detail::as_node(source)), items.data());
        for (std::size_t i = 0; i < picks_.slots().size(); ++i)
            target[i] = items[picks_.slots()[i]];
    }

private:
    detail::item_picks picks_;
};

/// Copies items of the host's to chosen places in a vector. The indices may come in any order. Where one
/// repeats, the last of its items wins.
class scatter {
public:
    scatter(const std::vector<backend::command_queue>& queues, std::size_t vector_size,
            const std::vector<std::size_t>& indices)
        : picks_("scatter", queues, vector_size, indices) {}

    /// Sets `target[indices[i]] = source[i]`. The source may change as soon as this returns.
    template <class Host, detail::output_vector Vector>
    void operator()(const Host& source, Vector&& target) const {
        using item = detail::value_t<Vector>;
        detail::require_room_in(source, picks_);
        std::vector<item> items(picks_.slot_count());
        for (std::size_t i = 0; i < picks_.slots().size(); ++i)
            items[picks_.slots()[i]] = detail::converted_item<item>(source[i]);
        picks_.write(detail::lower(detail::as_node(target)), items.data());
    }

private:
    detail::item_picks picks_;
};

} // namespace vex
