// The algorithms of LDBC Graphalytics, and triangle count. Each result has an item for each vertex. Their
// sources, in backend/graph/algorithms/, use only the public operators.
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

/// The length of the shortest path from the source. Where there is none, it is infinity, or the largest
/// integer; integer lengths stop there too. `weights` has an item for each edge; a negative one or a NaN
/// throws. T is float, double or std::int64_t.
template <class T>
    requires std::floating_point<T> || std::same_as<T, std::int64_t>
vector<T> sssp(const graph<>& g, const vector<T>& weights, std::size_t source);

/// The same with the graph's own values as weights. Integers are added as std::int64_t.
template <class Edge>
    requires std::is_arithmetic_v<Edge>
auto sssp(const graph<Edge>& g, std::size_t source) {
    return vex::sssp<std::conditional_t<std::floating_point<Edge>, Edge, std::int64_t>>(g, g.values(),
                                                                                        source);
}

template <std::floating_point Real = double>
struct pagerank_options {
    /// One for each edge, as `g.values()` has. A vertex divides its rank in proportion to its out-edges'; if
    /// those are all 0, it is as one without. They must be finite, and 0 or more.
    std::optional<vector<Real>> weights{};

    /// One for each vertex, under the same rule, and not all 0. The rank that follows no edge is divided in
    /// proportion to these, and not evenly.
    std::optional<vector<Real>> personalisation{};

    double damping = 0.85;

    /// Stops once an iteration changes the ranks by no more than this in all, and throws if none does.
    std::optional<double> tolerance{};

    /// By default 20; with a tolerance it is the limit, by default 10,000.
    std::optional<std::size_t> iterations{};

    iteration_callback progress{};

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

/// Community detection by label propagation. Labels start as ids. In each iteration, every vertex takes the
/// commonest label at the other ends of its in- and out-edges, and the smallest of those that tie.
vector<vertex_id> cdlp(const graph<>& g, std::size_t iterations, const iteration_callback& progress = {});

/// The local clustering coefficient: the edges among a vertex's k neighbours, over k(k - 1); 0 if k < 2.
/// Loops and repeats do not count.
vector<double> lcc(const graph<>& g);

/// Direction, loops and repeats do not count.
std::uint64_t triangles(const graph<>& g);

} // namespace vex
