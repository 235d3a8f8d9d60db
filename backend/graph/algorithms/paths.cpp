// Shortest paths, by edges and by weight.
#include "core/concat.hpp"

#include <vexil/graph/algorithms.hpp>
#include <vexil/min_element.hpp>
#include <vexil/reductor.hpp>

#include <array>
#include <charconv>
#include <limits>

namespace vex {
namespace {

VEX_FUNCTION(std::int64_t, saturating_sum, (std::int64_t, a)(std::int64_t, b), return add_sat(a, b););

vertex_subset source_alone(const char* algorithm, const graph<>& g, std::size_t source) {
    if (source >= g.vertices())
        throw error(detail::concat(algorithm, ": the source is ", source, ", but there are ", g.vertices(),
                                   " vertices, numbered from 0"));
    return {g, {static_cast<vertex_id>(source)}};
}

template <class T>
void require_usable_weights(const graph<>& g, const vector<T>& weights) {
    if (Reductor<int, MIN>(g.queue_list())(weights >= 0) != 0) return;
    const std::size_t edge = min_element(weights >= 0);
    std::array<char, 32> weight{};
    std::to_chars(weight.data(), &weight.back(), T(weights[edge]));
    throw error(detail::concat("sssp: the edge from ", vertex_id(g.sources()[edge]), " to ",
                               vertex_id(g.targets()[edge]), " has the weight ", weight.data(),
                               "; weights must be 0 or more"));
}

} // namespace

vector<std::uint32_t> bfs(const graph<>& g, std::size_t source) {
    return traverse(source_alone("bfs", g, source));
}

template <class T>
    requires std::floating_point<T> || std::same_as<T, std::int64_t>
vector<T> sssp(const graph<>& g, const vector<T>& weights, std::size_t source) {
    const vertex_subset start = source_alone("sssp", g, source);
    if (weights.size() != g.edges())
        throw error(detail::concat("sssp: ", g.edges(), " edges but ", weights.size(),
                                   " weights; the sizes must match"));
    require_usable_weights(g, weights);

    using limits = std::numeric_limits<T>;
    vector<T> distances(g.queue_list(), g.vertices());
    distances = limits::has_infinity ? limits::infinity() : limits::max();
    distances[source] = 0;
    if constexpr (std::floating_point<T>)
        relax(start, weights, distances);
    else
        relax(start, weights, distances, saturating_sum);
    return distances;
}

template vector<float> sssp(const graph<>&, const vector<float>&, std::size_t);
template vector<double> sssp(const graph<>&, const vector<double>&, std::size_t);
template vector<std::int64_t> sssp(const graph<>&, const vector<std::int64_t>&, std::size_t);

} // namespace vex
