// A directed graph that holds its edges in both directions. Its vertices are numbered from 0, and its edges
// in order of target, then of source, then as they were given.
#pragma once

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/segments.hpp>
#include <vexil/vector.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

namespace vex {

/// The number of a vertex.
using vertex_id = std::uint32_t;

/// How a graph's constructor reads its edges.
struct graph_options {
    bool undirected = false; ///< each edge but a loop stands for two, one in each direction
    bool simple = false;     ///< drop loops, and all but the first of the edges from one vertex to another
    bool distinct = false;   ///< drop those repeats, but keep a vertex's first loop
};

template <class Edge = void>
class graph;

namespace detail {

struct graph_structure;
using graph_handle = checked<std::shared_ptr<const graph_structure>>;

struct given_edges {
    term sources;
    term targets;
    std::optional<term> values{};
    vector_storage* ordered_values = nullptr; ///< receives them in the graph's order
};

graph_handle make_graph(std::size_t vertices, const given_edges& edges, const graph_options& options);
void put_in_edge_order(const graph<>& g, const given_edges& edges);

template <class Offsets>
vector<vertex_id> rows_of_entries(const Offsets& offsets) {
    vector<vertex_id> rows;
    vex::expand_segments(offsets, rows);
    return rows;
}

} // namespace detail

/// A graph without edge values. It never changes, so copies share its memory.
template <>
class graph<void> {
public:
    /// Edge i leads from `sources[i]` to `targets[i]`. The graph is on the devices of those.
    template <detail::integer_expression Sources, detail::integer_expression Targets>
    graph(std::size_t vertices, const Sources& sources, const Targets& targets,
          const graph_options& options = {})
        : structure_(detail::make_graph(
              vertices, {detail::lower(detail::as_node(sources)), detail::lower(detail::as_node(targets))},
              options)) {}

    /// The edges from vertex v lead to the targets [offsets[v], offsets[v + 1]).
    template <std::integral Offset, detail::integer_expression Targets>
    static graph from_csr(const vector<Offset>& offsets, const Targets& targets,
                          const graph_options& options = {}) {
        return {offsets.size() - 1, detail::rows_of_entries(offsets), targets, options};
    }

    /// The number of vertices.
    std::size_t vertices() const;
    /// The number of edges.
    std::size_t edges() const;
    /// What it was built with.
    const graph_options& options() const;
    /// The queues that hold it.
    const std::vector<backend::command_queue>& queue_list() const;

    /// For each vertex, how many edges leave it.
    const vector<std::uint32_t>& out_degrees() const;
    /// For each vertex, how many edges enter it.
    const vector<std::uint32_t>& in_degrees() const;

    /// The vertex that each edge leaves. Each call computes them.
    vector<vertex_id> sources() const;
    /// The same for the vertex that it enters.
    vector<vertex_id> targets() const;

    /// Returns values that belong to the edges as they were given in the graph's order, as if the graph had
    /// been made with them. It sorts them, and throws if the edges are not the graph's.
    template <detail::integer_expression Sources, detail::integer_expression Targets, expression Values>
    vector<detail::value_t<Values>> ordered(const Sources& sources, const Targets& targets,
                                            const Values& values) const {
        vector<detail::value_t<Values>> result;
        detail::put_in_edge_order(*this, {detail::lower(detail::as_node(sources)),
                                          detail::lower(detail::as_node(targets)),
                                          detail::lower(detail::as_node(values)), &result.storage()});
        return result;
    }

    /// @private
    explicit graph(detail::graph_handle structure) : structure_(std::move(structure)) {}
    /// @private
    const detail::graph_handle& structure() const { return structure_; }

private:
    detail::graph_handle structure_;
};

/// A graph with one value for each edge. It derives from `graph<>`, which is `graph<void>`. A copy has values
/// of its own.
template <class Edge>
class graph : public graph<> {
public:
    template <detail::integer_expression Sources, detail::integer_expression Targets,
              detail::expression_of<Edge> Values>
    graph(std::size_t vertices, const Sources& sources, const Targets& targets, const Values& values,
          const graph_options& options = {})
        : graph(vertices, detail::lower(detail::as_node(sources)), detail::lower(detail::as_node(targets)),
                detail::lower(vex::cast<Edge>(values)), options, {}) {}

    /// As for a graph without values; `values` has an item for each target.
    template <std::integral Offset, detail::integer_expression Targets, detail::expression_of<Edge> Values>
    static graph from_csr(const vector<Offset>& offsets, const Targets& targets, const Values& values,
                          const graph_options& options = {}) {
        return {offsets.size() - 1, detail::rows_of_entries(offsets), targets, values, options};
    }

    graph(const graph&) = default;
    graph(graph&&) noexcept = default;
    graph& operator=(graph&&) noexcept = default;
    graph& operator=(const graph& other) { return *this = graph(other); }

    /// In the order of the edges. The two directions of an undirected edge have a value each.
    vector<Edge>& values() { return values_; }
    const vector<Edge>& values() const { return values_; }

private:
    graph(std::size_t vertices, const detail::term& sources, const detail::term& targets,
          const detail::term& values, const graph_options& options, vector<Edge> ordered)
        : graph<>(detail::make_graph(vertices, {sources, targets, values, &ordered.storage()}, options)),
          values_(std::move(ordered)) {}

    vector<Edge> values_;
};

template <class Sources, class Targets>
graph(std::size_t, const Sources&, const Targets&, const graph_options& = {}) -> graph<>;

template <class Sources, class Targets, expression_or_scalar Values>
graph(std::size_t, const Sources&, const Targets&, const Values&, const graph_options& = {})
    -> graph<detail::value_t<Values>>;

} // namespace vex
