// Graphs and subsets of their vertices as text.
#pragma once

#include <vexil/copy.hpp>
#include <vexil/graph/vertex_subset.hpp>
#include <vexil/print.hpp>

#include <cstddef>
#include <ostream>
#include <type_traits>
#include <utility>
#include <vector>

namespace vex {

namespace detail {

template <class T>
std::vector<T> on_host(const vector<T>& items) {
    std::vector<T> host(items.size());
    vex::copy(items, host);
    return host;
}

} // namespace detail

/// Prints `{0, 2, 5}`.
inline std::ostream& operator<<(std::ostream& out, const vertex_subset& members) {
    const char* separator = "";
    out << '{';
    for (const vertex_id id : detail::on_host(members.ids()))
        out << std::exchange(separator, ", ") << id;
    return out << '}';
}

/// Prints a line for each edge: `0 -> 2`, or with its value `0 -> 2: 1.5`.
template <class Edge>
std::ostream& operator<<(std::ostream& out, const graph<Edge>& printed) {
    const std::vector<vertex_id> sources = detail::on_host(printed.sources());
    const std::vector<vertex_id> targets = detail::on_host(printed.targets());
    const auto print_edges = [&](const auto&... values) {
        for (std::size_t edge = 0; edge < sources.size(); ++edge) {
            out << sources[edge] << " -> " << targets[edge];
            ((out << ": " << values[edge]), ...);
            out << '\n';
        }
    };
    if constexpr (std::is_void_v<Edge>)
        print_edges();
    else
        print_edges(detail::on_host(printed.values()));
    return out;
}

} // namespace vex
