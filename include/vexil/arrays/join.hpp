// Arrays made of others. Each is an expression, whose items have the common type of the parts.
#pragma once

#include <vexil/compiled/algorithms/whole_arrays.hpp>
#include <vexil/detail/computed_node.hpp>
#include <vexil/detail/result_types.hpp>

#include <concepts>
#include <cstddef>
#include <vector>

namespace vex {

namespace detail {

template <class... Parts>
struct joined_value : common_value<computed_t<value_t<Parts>>...> {};

template <class First, class... Rest>
    requires(std::same_as<value_t<Rest>, value_t<First>> && ...)
struct joined_value<First, Rest...> : std::type_identity<value_t<First>> {};

struct join_arguments {
    void add(const std::integral auto& number) { axis = static_cast<std::ptrdiff_t>(number); }
    void add(const expression auto& part) { parts.push_back(detail::lower(part)); }

    std::vector<term> parts;
    std::ptrdiff_t axis = 0;
};

template <class E>
auto kept_argument(const E& argument) {
    if constexpr (std::integral<E>)
        return argument;
    else
        return detail::as_node(argument);
}

template <class... Arguments>
concept parts_and_axis = ((expression<Arguments> || std::integral<Arguments>) && ...) &&
                         (std::size_t{std::integral<Arguments>} + ...) ==
                             std::integral<typename decltype((std::type_identity<Arguments>(), ...))::type>;

template <class First, class... Rest>
decltype(auto) join_arrays(join_kind kind, const First& first, const Rest&... rest) {
    using type = typename joined_value<First, std::conditional_t<std::integral<Rest>, First, Rest>...>::type;
    return computed_by<type>(
        [kind, head = detail::as_node(first), ... tail = detail::kept_argument(rest)](const collector& into) {
            join_arguments given;
            (given.add(head), ..., given.add(tail));
            add_joined(into, type_of<type>(), given.parts, kind, given.axis);
        });
}

template <class E>
decltype(auto) join_listed(join_kind kind, const std::vector<E>& parts, std::ptrdiff_t axis) {
    std::vector<node_t<const E&>> nodes;
    nodes.reserve(parts.size());
    for (const E& part : parts)
        nodes.push_back(detail::as_node(part));
    return computed_by<value_t<E>>([=](const collector& into) {
        join_arguments given;
        for (const auto& part : nodes)
            given.add(part);
        add_joined(into, type_of<value_t<E>>(), given.parts, kind, axis);
    });
}

} // namespace detail

/// `concatenate(a, b, c, axis)` puts the parts end to end along an axis, which is 0 if it is left out.
template <expression First, class... Rest>
    requires detail::parts_and_axis<First, Rest...>
decltype(auto) concatenate(const First& first, const Rest&... rest) {
    return detail::join_arrays(detail::join_kind::concatenate, first, rest...);
}

/// The same along a new axis, for parts of one shape.
template <expression First, class... Rest>
    requires detail::parts_and_axis<First, Rest...>
decltype(auto) stack(const First& first, const Rest&... rest) {
    return detail::join_arrays(detail::join_kind::stack, first, rest...);
}

template <expression E>
decltype(auto) concatenate(const std::vector<E>& parts, std::ptrdiff_t axis = 0) {
    return detail::join_listed(detail::join_kind::concatenate, parts, axis);
}

template <expression E>
decltype(auto) stack(const std::vector<E>& parts, std::ptrdiff_t axis = 0) {
    return detail::join_listed(detail::join_kind::stack, parts, axis);
}

} // namespace vex
