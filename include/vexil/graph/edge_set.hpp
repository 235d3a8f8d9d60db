// Some of a graph's edges, and the three things that can be done with an edge expression on them. The
// expression is evaluated for those edges alone, in the graph's order, and read before anything is stored.
#pragma once

#include <vexil/functional.hpp>
#include <vexil/graph/edge_ends.hpp>
#include <vexil/graph/vertex_subset.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace vex {

namespace detail {

struct edge_selection;

} // namespace detail

/// Some of a graph's edges. It never changes, so copies share its memory.
class edge_set {
public:
    /// All the edges.
    edge_set(graph<> of) : parent_(std::move(of)) {}

    /// The graph that they are in.
    const graph<>& parent() const { return parent_; }
    /// The number of edges.
    std::size_t size() const;

    /// The vertices that at least one of the edges enters.
    vertex_subset targets() const;

    /// @private
    edge_set(graph<> of, std::shared_ptr<const detail::edge_selection> chosen)
        : parent_(std::move(of)), selection_(std::move(chosen)) {}

    /// Null if it has all the edges.
    /// @private
    const detail::edge_selection* selection() const { return selection_.get(); }

private:
    graph<> parent_;
    std::shared_ptr<const detail::edge_selection> selection_;
};

/// The edges that enter the members. Blocks.
edge_set in_edges(const vertex_subset& targets);

/// The edges that leave the members. It pushes from the members if those edges are few, and else tests the
/// source of every edge; the set is the same. Blocks.
edge_set out_edges(const vertex_subset& sources);

namespace detail {

void gather_edges(const edge_set& edges, term values, const term& totals, const callable& op,
                  const void* identity);
void collect_edges(const edge_set& edges, term values, const term& collected);
void scatter_edges(const edge_set& edges, term values, const term& stored);

} // namespace detail

/// `totals[v]` is the fold of `identity` and the values of those edges that enter vertex v, in the type of
/// the totals. The work is shared out by edge.
template <detail::output_vector Totals, class T = detail::value_t<Totals>, detail::expression_of<T> E,
          operator_on<T> Op = plus<T>>
void gather_edges(const edge_set& edges, const E& values, Totals&& totals,
                  const std::type_identity_t<T>& identity = T(), const Op& op = Op()) {
    detail::gather_edges(
        edges, detail::lower(detail::as_node(values)), detail::lower(detail::as_node(totals)),
        detail::operator_of<T>(op, totals, edges.parent().queue_list()), std::addressof(identity));
}

/// The same for the in-edges of the active vertices. The others get the identity.
template <class E, class Totals, class... Rest>
void gather_edges(const vertex_subset& active, const E& values, Totals&& totals, const Rest&... rest) {
    vex::gather_edges(in_edges(active), values, std::forward<Totals>(totals), rest...);
}

/// Resizes the output to the number of edges in the set, and lists their values in it.
template <class T, detail::expression_of<T> E>
void collect_edges(const edge_set& edges, const E& values, vector<T>& collected) {
    detail::collect_edges(edges, detail::lower(detail::as_node(values)),
                          detail::lower(detail::as_node(collected)));
}

/// `stored` has an item for each edge of the graph. Those of the set get their values, and the rest stay.
template <detail::output_vector Stored, detail::expression_of<detail::value_t<Stored>> E>
void scatter_edges(const edge_set& edges, const E& values, Stored&& stored) {
    detail::scatter_edges(edges, detail::lower(detail::as_node(values)),
                          detail::lower(detail::as_node(stored)));
}

} // namespace vex
