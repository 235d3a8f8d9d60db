// The algorithms of LDBC Graphalytics, and triangle count. Each result has an item for each vertex. Their
// sources, in backend/graph/algorithms/, use only the public operators.
#pragma once

#include <vexil/graph/traversal.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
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

/// Ranks start at 1/n and add up to 1. Vertices without out-edges share theirs among all.
template <std::floating_point Real = double>
vector<Real> pagerank(const graph<>& g, std::size_t iterations, double damping = 0.85,
                      const iteration_callback& progress = {});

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
