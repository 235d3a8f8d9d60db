// Paths, ranks, components, cores, centrality and communities. Each result has an item for each vertex. Their
// sources are in backend/graph/algorithms/.
#pragma once

#include <vexil/graph/traversal.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

namespace vex {

/// Is told how many iterations have been queued.
using iteration_callback = std::function<void(std::size_t)>;

/// The fewest edges on a path from the source, or `unreached`.
vector<std::uint32_t> bfs(const graph<>& g, std::size_t source);

/// Also gives each vertex the one before it on such a path: the smallest, if there are several. The source
/// and the unreached vertices get themselves.
vector<std::uint32_t> bfs(const graph<>& g, std::size_t source, vector<vertex_id>& predecessors);

/// The length of the shortest path from the source. Where there is none, it is infinity, or the largest
/// integer; integer lengths stop there too. `weights` has an item for each edge, in the graph's order, as
/// `g.ordered` gives them; a negative one or a NaN throws. T is float, double or std::int64_t.
template <class T>
    requires std::floating_point<T> || std::same_as<T, std::int64_t>
vector<T> sssp(const graph<>& g, const vector<T>& weights, std::size_t source);

namespace detail {

template <class T>
vector<vertex_id> predecessors_by_distance(const graph<>& g, const vector<T>& weights,
                                           const vector<T>& distances, std::size_t source);

template <class Edge>
using distance_t = std::conditional_t<std::floating_point<Edge>, Edge, std::int64_t>;

} // namespace detail

/// Also gives each vertex the one before it on such a path. The source and the unreached vertices get
/// themselves, and the predecessors of any other lead back to the source.
template <class T>
    requires std::floating_point<T> || std::same_as<T, std::int64_t>
vector<T> sssp(const graph<>& g, const vector<T>& weights, std::size_t source,
               vector<vertex_id>& predecessors) {
    vector<T> distances = vex::sssp(g, weights, source);
    predecessors = detail::predecessors_by_distance(g, weights, distances, source);
    return distances;
}

/// Both forms also take the graph's own values as weights. Integers are added as std::int64_t.
template <class Edge>
    requires std::is_arithmetic_v<Edge>
auto sssp(const graph<Edge>& g, std::size_t source) {
    return vex::sssp<detail::distance_t<Edge>>(g, g.values(), source);
}

template <class Edge>
    requires std::is_arithmetic_v<Edge>
auto sssp(const graph<Edge>& g, std::size_t source, vector<vertex_id>& predecessors) {
    return vex::sssp<detail::distance_t<Edge>>(g, g.values(), source, predecessors);
}

/// How pagerank divides the ranks, and when it stops.
template <std::floating_point Real = double>
struct pagerank_options {
    /// One for each edge, as `g.values()` has. A vertex divides its rank in proportion to its out-edges'; if
    /// those are all 0, it is as one without. They must be finite, and 0 or more.
    std::optional<vector<Real>> weights{};

    /// One for each vertex, under the same rule, and not all 0. The rank that follows no edge is divided in
    /// proportion to these, and not evenly.
    std::optional<vector<Real>> personalisation{};

    /// The share of a vertex's rank that follows its edges.
    double damping = 0.85;

    /// Stops once an iteration changes the ranks by no more than this in all, and throws if none does.
    std::optional<double> tolerance{};

    /// By default 20; with a tolerance it is the limit, by default 10,000.
    std::optional<std::size_t> iterations{};

    /// Is told how many iterations have been queued.
    iteration_callback progress{};

    /// @private
    std::size_t most_iterations() const { return iterations.value_or(tolerance ? 10'000 : 20); }
};

/// Ranks start at 1/n and add up to 1. Vertices without out-edges share theirs among all. Unless the options
/// have weights, every edge counts the same, loops and repeats included.
template <std::floating_point Real = double>
vector<Real> pagerank(const graph<>& g, const pagerank_options<Real>& options = {});

template <std::floating_point Real = double>
vector<Real> pagerank(const graph<>& g, std::size_t iterations, double damping = 0.85,
                      const iteration_callback& progress = {}) {
    return vex::pagerank<Real>(g, {.damping = damping, .iterations = iterations, .progress = progress});
}

/// Weakly connected components: the smallest id in each vertex's.
vector<vertex_id> wcc(const graph<>& g);

/// Strongly connected components: the smallest id in each vertex's.
vector<vertex_id> scc(const graph<>& g);

/// The largest k for which the vertex is in a subgraph whose vertices all have k neighbours in it. Direction,
/// loops and repeats do not count.
vector<std::uint32_t> core_numbers(const graph<>& g);

/// Which sources betweenness searches from.
struct betweenness_options {
    /// Estimates the scores from so many sources, drawn at random. By default all vertices are sources.
    std::optional<std::size_t> samples{};
    /// Chooses the samples.
    std::uint64_t seed = 0;

    /// Is told how many sources have been queued.
    iteration_callback progress{};
};

/// The sum, over all pairs of other vertices, of the share of their shortest paths that pass through the
/// vertex. A path's length is its number of edges, and repeats do not count. If the graph is undirected, so
/// are the pairs.
vector<double> betweenness(const graph<>& g, const betweenness_options& options = {});

/// The part of that sum which these sources give.
vector<double> betweenness(const vertex_subset& sources);

/// The modularity that louvain seeks to raise.
struct louvain_options {
    /// One for each edge, as `g.values()` has; by default 1. They must be finite, and 0 or more.
    std::optional<vector<double>> weights{};

    /// Above 1 it favours smaller communities, and below 1 larger ones.
    double resolution = 1;

    /// Is told how many levels are done.
    iteration_callback progress{};
};

/// Communities of high modularity, by Louvain's method: the smallest id in each vertex's. Direction does not
/// count, and the weights of all the edges between two vertices add up.
vector<vertex_id> louvain(const graph<>& g, const louvain_options& options = {});

/// Community detection by label propagation. Labels start as ids. In each iteration, every vertex takes the
/// commonest label at the other ends of its in- and out-edges, and the smallest of those that tie.
vector<vertex_id> cdlp(const graph<>& g, std::size_t iterations, const iteration_callback& progress = {});

/// The local clustering coefficient: the edges among a vertex's k neighbours, over k(k - 1); 0 if k < 2.
/// Loops and repeats do not count.
vector<double> lcc(const graph<>& g);

/// The number of triangles in the graph. Direction, loops and repeats do not count.
std::uint64_t triangles(const graph<>& g);

} // namespace vex
