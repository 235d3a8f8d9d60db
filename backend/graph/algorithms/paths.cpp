// Shortest paths, by edges and by weight.
#include "base/text.hpp"
#include "graph/algorithms/weights.hpp"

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

} // namespace

vector<std::uint32_t> bfs(const graph<>& g, std::size_t source) {
    return traverse(source_alone("bfs", g, source));
}

template <class T>
    requires std::floating_point<T> || std::same_as<T, std::int64_t>
vector<T> sssp(const graph<>& g, const vector<T>& weights, std::size_t source) {
    const vertex_subset start = source_alone("sssp", g, source);
    detail::require_weights("sssp", g, weights, weights >= 0, "0 or more");

    using limits = std::numeric_limits<T>;
    vector<T> distances(g.queue_list(), g.vertices());
    distances = limits::has_infinity ? limits::infinity() : limits::max();
    distances[source] = 0;
    relax(start, weights, distances);
    return distances;
}

// A shared library would hide these, whatever their header says.
template __attribute__((visibility("default"))) vector<float> sssp(const graph<>&, const vector<float>&,
                                                                   std::size_t);
template __attribute__((visibility("default"))) vector<double> sssp(const graph<>&, const vector<double>&,
                                                                    std::size_t);
template __attribute__((visibility("default"))) vector<std::int64_t>
sssp(const graph<>&, const vector<std::int64_t>&, std::size_t);

} // namespace vex
