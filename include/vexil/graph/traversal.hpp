// The operators that follow a frontier until it is empty. On one device, they run many steps for each wait of
// the host, and a small frontier costs little however large the graph is. Both block.
#pragma once

#include <vexil/graph/edge_set.hpp>

#include <cstdint>
#include <limits>
#include <type_traits>

namespace vex {

/// The level of a vertex to which no path leads.
inline constexpr std::uint32_t unreached = std::numeric_limits<std::uint32_t>::max();

/// For each vertex, the fewest edges on a path from a member of `start`. On one device, each step pushes from
/// the frontier or pulls towards the unreached vertices, whichever is less work.
vector<std::uint32_t> traverse(const vertex_subset& start);

namespace detail {

template <class T>
concept relaxable = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

void relax(const vertex_subset& start, term lengths, const term& values, const callable& extend);

} // namespace detail

/// Each edge from the frontier offers its target `extend(the source's value, the edge's length)`. A vertex
/// that is offered less than it has takes that, and joins the next frontier. `extend` must never make a
/// larger offer from a smaller value; the result then does not depend on timing. Values that still fall after
/// as many steps as there are vertices throw. A vertex with the largest value of the type, or infinity, is
/// unreached and offers nothing. With `plus`, integers never wrap: a sum that is too high is no offer, and
/// one that is too low throws.
template <detail::output_vector Values, detail::relaxable T = detail::value_t<Values>,
          detail::expression_of<T> Lengths, operator_on<T> Extend = plus<T>>
void relax(const vertex_subset& start, const Lengths& lengths, Values&& values,
           const Extend& extend = Extend()) {
    detail::relax(start, detail::lower(detail::as_node(lengths)), detail::lower(detail::as_node(values)),
                  detail::operator_of<T>(extend, values, start.parent().queue_list()));
}

} // namespace vex
