// Moves chosen items of a vector, on any number of devices, to and from the host.
#pragma once

#include <vexil/detail/gather_primitives.hpp>
#include <vexil/vector.hpp>

#include <cstddef>
#include <iterator>
#include <vector>

namespace vex {

namespace detail {

/// A pointer has no size to check.
template <class Host>
void require_room_in(const Host& host, const item_picks& picks) {
    if constexpr (requires { std::size(host); })
        picks.require_room(static_cast<std::size_t>(std::size(host)));
}

} // namespace detail

/// The indices may come in any order and repeat. They are checked and sent to the devices once.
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

/// The indices may come in any order. Where one repeats, the last of its items wins.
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
            items[picks_.slots()[i]] = static_cast<item>(source[i]);
        picks_.write(detail::lower(detail::as_node(target)), items.data());
    }

private:
    detail::item_picks picks_;
};

} // namespace vex
