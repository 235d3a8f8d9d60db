// Shortest paths, by edges and by weight. Predecessors are found afterwards, from the distances, so that they
// do not depend on which offer came first.
#include "base/text.hpp"
#include "graph/algorithms/weights.hpp"

#include <vexil/element_index.hpp>
#include <vexil/graph/algorithms.hpp>

#include <limits>

namespace vex {
namespace {

vertex_subset source_alone(const char* algorithm, const graph<>& g, std::size_t source) {
    if (source >= g.vertices())
        throw error(detail::formatted("{}: the source is {}, but there are {} vertices, numbered from 0",
                                      algorithm, source, g.vertices()));
    return {g, {static_cast<vertex_id>(source)}};
}

template <class T>
constexpr T no_path =
    std::floating_point<T> ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();

/// For each vertex, the smallest source among its in-edges that pass the test, or else the vertex itself.
template <class Test>
vector<vertex_id> smallest_sources(const graph<>& g, const Test& passes) {
    const auto id = cast<vertex_id>(element_index());
    vector<vertex_id> found;
    gather_edges(g, if_else(passes, at_source(id), unreached), found, unreached, minimum<vertex_id>());
    found = if_else(found == unreached, id, found);
    return found;
}

vector<vertex_id> predecessors_by_level(const graph<>& g, const vector<std::uint32_t>& levels) {
    return smallest_sources(g, at_source(levels) < at_target(levels));
}

/// Whether an edge lies on a shortest path.
template <class T>
auto is_tight(const vector<T>& weights, const vector<T>& distances) {
    const auto to = at_target(distances);
    if constexpr (std::floating_point<T>)
        return to != no_path<T> && at_source(distances) + weights == to;
    else
        return to != no_path<T> && to - at_source(distances) == weights;
}

} // namespace

// Tight edges that add nothing to the distance may form cycles. A vertex that has no others therefore takes
// the way to it that has the fewest of them.
template <class T>
vector<vertex_id> detail::predecessors_by_distance(const graph<>& g, const vector<T>& weights,
                                                   const vector<T>& distances, std::size_t source) {
    const auto rises = at_source(distances) < at_target(distances);
    vector<vertex_id> found = smallest_sources(g, is_tight(weights, distances) && rises);
    const auto id = element_index();
    const auto done = vertex_subset::where(g, found != id || id == source || distances == no_path<T>);
    if (done.size() == g.vertices()) return found;

    vector<std::uint8_t> is_flat;
    collect_edges(g, is_tight(weights, distances) && !rises, is_flat);
    vector<vertex_id> sources = g.sources();
    vector<vertex_id> targets = g.targets();
    vex::copy_if(std::tie(sources, targets), is_flat, std::tie(sources, targets));
    const graph<> flat(g.vertices(), sources, targets);
    const vector<std::uint32_t> levels = traverse(vertex_subset::where(flat, done.flags()));
    found = if_else(done.flags(), found, predecessors_by_level(flat, levels));
    return found;
}

vector<std::uint32_t> bfs(const graph<>& g, std::size_t source) {
    return traverse(source_alone("bfs", g, source));
}

vector<std::uint32_t> bfs(const graph<>& g, std::size_t source, vector<vertex_id>& predecessors) {
    vector<std::uint32_t> levels = bfs(g, source);
    predecessors = predecessors_by_level(g, levels);
    return levels;
}

template <class T>
    requires std::floating_point<T> || std::same_as<T, std::int64_t>
vector<T> sssp(const graph<>& g, const vector<T>& weights, std::size_t source) {
    const vertex_subset start = source_alone("sssp", g, source);
    detail::require_weights("sssp", g, weights, weights >= 0, "0 or more");

    vector<T> distances(g.queue_list(), g.vertices());
    distances = no_path<T>;
    distances[source] = 0;
    relax(start, weights, distances);
    return distances;
}

// A shared library would hide these, whatever their header says.
#define VEXIL_PATHS_OF(T)                                                                               \
    template __attribute__((visibility("default"))) vector<T> sssp(const graph<>&, const vector<T>&,    \
                                                                   std::size_t);                        \
    template __attribute__((visibility("default"))) vector<vertex_id> detail::predecessors_by_distance( \
        const graph<>&, const vector<T>&, const vector<T>&, std::size_t);
VEXIL_PATHS_OF(float)
VEXIL_PATHS_OF(double)
VEXIL_PATHS_OF(std::int64_t)
#undef VEXIL_PATHS_OF

} // namespace vex
