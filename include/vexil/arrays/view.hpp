// Views of arrays and of expressions: parts of them, and their items in other orders. They copy nothing.
#pragma once

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/operators.hpp>
#include <vexil/views/extents.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <vector>

namespace vex {

namespace detail {

/// Numbers in whichever form the caller has them: a lone axis, a braced list, `extents[a][b]` or a container.
template <class Number>
struct number_list {
    number_list() = default;
    number_list(std::integral auto number)
        requires std::signed_integral<Number>
        : values{static_cast<Number>(number)} {}
    number_list(std::initializer_list<any_integer> numbers) {
        for (const any_integer number : numbers)
            values.push_back(static_cast<Number>(number.value));
    }

    template <class Numbers>
        requires std::integral<typename Numbers::value_type> && (!expression<Numbers>)
    number_list(const Numbers& numbers) : values(numbers.begin(), numbers.end()) {}

    template <std::size_t N>
    number_list(const extent_gen<N>& numbers) : number_list(numbers.dim) {}

    std::vector<Number> values;
};

using extent_list = number_list<std::size_t>;
using axis_list = number_list<std::ptrdiff_t>;

template <class Node>
array_shape shape_of_node(const char* operation, const Node& node) {
    if constexpr (requires { node.own_shape(); })
        return node.own_shape();
    else
        return shape_of(operation, detail::lower_component(node, 0));
}

struct view_index : leaf<node_kind::position, std::size_t> {
    void collect(const collector& into) const { add_view_index(into, plan); }

    view_ref plan;
};

/// The source of a view. It is checked each time that it is used, since vectors can be resized.
template <class Source>
struct viewed : node_base {
    using value_type = typename Source::value_type;
    static constexpr std::size_t components = Source::components;

    static const expr& structure() { return Source::structure(); }

    void collect(const collector& into) const {
        const std::size_t first = into.count();
        source.collect(into);
        note_viewed(into, first, *structure(), plan);
    }

    Source source;
    view_ref plan;
};

template <class Source, bool IsLvalue>
using view_node = node<typename Source::value_type,
                       operation<node_kind::gather, "", IsLvalue ? category::lvalue : category::rvalue>,
                       view_index, viewed<Source>>;

/// A view of an array or of an expression.
/// @exposed
template <class Source, bool IsLvalue = Source::is_lvalue>
struct array_view : view_node<Source, IsLvalue> {
    /// @private
    array_view(const Source& source, const view_ref& view)
        : view_node<Source, IsLvalue>(std::in_place, view_index{{}, view}, viewed<Source>{{}, source, view}) {
    }
    array_view(const array_view&) = default;

    using view_node<Source, IsLvalue>::operator=;

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it stores each item over itself
    const array_view& operator=(const array_view& value) const
        requires IsLvalue
    {
        assign(detail::lower(*this), detail::lower(value));
        return *this;
    }

    /// The extent of each axis.
    const array_shape& shape() const { return shape_of(*plan()); }
    /// The number of items; or with an axis, its extent.
    std::size_t size() const { return items_in(shape()); }

    std::size_t size(std::ptrdiff_t axis) const { return shape()[axis_named("size", axis, shape().size())]; }

    template <std::size_t Axis>
    std::size_t size() const {
        return size(Axis);
    }

    /// The items, flat.
    const array_view vec() const { return {child_at<1>(this->children).source, flattening(plan())}; }

private:
    const view_ref& plan() const { return child_at<0>(this->children).plan; }
};

/// What `source(...)` gives for any expression.
template <class Node, std::size_t K>
const array_view<Node> part_of_expression(const Node& source, const index_gen<K>& chosen) {
    return {source, selecting(detail::shape_of_node("slice", source), chosen.ranges)};
}

template <class Node, axis_choice... Choices>
    requires(sizeof...(Choices) > 0)
const array_view<Node> part_of_expression(const Node& source, const Choices&... chosen) {
    return detail::part_of_expression(source,
                                      index_gen<sizeof...(Choices)>{{detail::chosen_range(chosen)...}});
}

struct axis_position : leaf<node_kind::position, std::size_t> {
    void collect(const collector& into) const { add_axis_index(into, axis); }

    std::ptrdiff_t axis;
};

} // namespace detail

/// The extent of each axis of an expression. It computes no item.
template <expression_or_scalar E>
std::vector<std::size_t> shape_of(const E& value) {
    return detail::shape_of_node("shape_of", detail::as_node(value));
}

/// The same items, row-major, with another shape. It can be assigned to if `source` can.
template <expression_or_scalar E>
const detail::array_view<detail::node_t<E&>> reshape(E&& source, const detail::extent_list& shape) {
    const auto items = detail::as_node(source);
    return {items, detail::reshaping(detail::shape_of_node("reshape", items), shape.values)};
}

/// Axis k is axis `order[k]` of the source; by default the axes are reversed. It can be assigned to if
/// `source` can.
template <expression E>
    requires(!detail::is_vector<E>)
const detail::array_view<detail::node_t<E&>> transpose(E&& source, const detail::axis_list& order = {}) {
    const auto items = detail::as_node(source);
    return {items, detail::transposing(detail::shape_of_node("transpose", items), order.values)};
}

/// A vector has one axis. A program's own function of this name is a match at least as good.
template <class T>
decltype(auto) transpose(const vector<T>& source) {
    return vex::transpose(detail::as_node(source), {});
}

/// The source, repeated along the axes that it lacks or that have one item.
template <expression_or_scalar E>
const detail::array_view<detail::node_t<const E&>, false> broadcast_to(const E& source,
                                                                       const detail::extent_list& shape) {
    const auto items = detail::as_node(source);
    return {items, detail::broadcasting(detail::shape_of_node("broadcast_to", items), shape.values)};
}

/// Each item's coordinate on that axis of the expression in which it stands, as a signed number.
template <std::integral Number>
decltype(auto) axis_index(Number axis) {
    return vex::cast<std::ptrdiff_t>(detail::axis_position{{}, static_cast<std::ptrdiff_t>(axis)});
}

} // namespace vex
