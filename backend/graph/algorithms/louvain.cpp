// Louvain's method (Blondel, Guillaume, Lambiotte and Lefebvre, 2008). In each level, vertices move between
// communities while that raises the modularity, and then each community becomes one vertex of the next. It
// ends with a level in which no two come together. A level costs a few visits to each edge, and a sort.
//
// A level's vertices are in the order of their smallest members, so the last level's have the graph's labels.
#include "graph/algorithms/labels.hpp"
#include "graph/algorithms/local_moves.hpp"
#include "graph/algorithms/weights.hpp"
#include "graph/structure.hpp"

#include <vexil/builtins.hpp>
#include <vexil/graph/algorithms.hpp>
#include <vexil/random.hpp>
#include <vexil/reduce_by_key.hpp>
#include <vexil/scan.hpp>
#include <vexil/sort.hpp>

#include <bit>
#include <cmath>

namespace vex {

namespace detail {
namespace {

/// The weights as integers, which add up to less than 2^61. Each is right to about `edges / 2^60` of the
/// largest.
vector<std::uint64_t> whole_weights(const graph<>& g, const std::optional<vector<double>>& given) {
    const int bits = 61 - static_cast<int>(std::bit_width(g.edges()));
    auto whole = laid_out<std::uint64_t>(g.structure()->edges);
    if (!given) {
        whole = std::uint64_t{1} << bits;
        return whole;
    }
    require_weights("louvain", g, *given, is_finite_weight(*given), "finite, and 0 or more");
    int exponent = 0;
    std::frexp(Reductor<double, MAX>(g.queue_list())(*given, 0), &exponent);
    whole = ldexp(*given, bits - exponent);
    return whole;
}

/// `g` is undirected. A loop counts from both its ends.
weighted_edges first_level(const graph<>& g, vector<std::uint64_t> weights) {
    const auto id = cast<vertex_id>(element_index());
    weighted_edges level{{}, std::move(weights), {}};
    collect_edges(g, cast<std::uint64_t>(at_target(id)) << target_shift | at_source(id), level.keys);
    level.weights <<= level.keys >> target_shift == cast<vertex_id>(level.keys);
    gather_edges(g, level.weights, level.strengths);
    return level;
}

/// Compares two sums of hashes: of the edges, and of their reverses.
void require_symmetry(const weighted_edges& level) {
    const Random<std::uint64_t> hash;
    const auto reverses = level.keys << target_shift | level.keys >> target_shift;
    const Reductor<std::uint64_t> sum(level.keys.queue_list());
    if (sum(hash(level.keys, level.weights) - hash(reverses, level.weights)) != 0)
        throw error("louvain: the graph is undirected, but the two directions of an edge differ in weight");
}

weighted_edges first_level(const graph<>& g, const louvain_options& options) {
    vector<std::uint64_t> weights = whole_weights(g, options.weights);
    if (!g.options().undirected) {
        graph<std::uint64_t> both_ways(g.vertices(), g.sources(), g.targets(), weights, {.undirected = true});
        return first_level(both_ways, std::move(both_ways.values()));
    }
    weighted_edges level = first_level(g, std::move(weights));
    if (options.weights) require_symmetry(level);
    return level;
}

/// Leads the edges to and from the vertices of the next level, whose strengths are in place. Those within one
/// are dropped, and repeats are added up.
void contract_edges(weighted_edges& level, const replica<vertex_id>& next_vertex) {
    const auto source = next_vertex[unchecked(cast<vertex_id>(level.keys))];
    const auto target = next_vertex[unchecked(level.keys >> target_shift)];
    vector<std::uint64_t> keys, weights;
    vex::copy_if(std::tuple(cast<std::uint64_t>(target) << target_shift | source, as_node(level.weights)),
                 source != target, std::tie(keys, weights));
    level.keys = vector<std::uint64_t>();
    level.weights = vector<std::uint64_t>();
    if (keys.size() == 0) return;

    vex::sort_by_key(keys, weights);
    vex::reduce_by_key(keys, weights, keys, weights);
    const layout dealt = edges_by_target(keys, level.strengths.storage().shape());
    level.keys = dealt_out(std::move(keys), dealt);
    level.weights = dealt_out(std::move(weights), dealt);
}

} // namespace
} // namespace detail

vector<vertex_id> louvain(const graph<>& g, const louvain_options& options) {
    if (!std::isfinite(options.resolution) || options.resolution < 0)
        throw error("louvain: the resolution must be finite, and 0 or more");
    detail::require_wide_atomics("louvain", g.queue_list());
    detail::weighted_edges level = detail::first_level(g, options);

    const auto id = cast<vertex_id>(element_index());
    vector<vertex_id> places(g.queue_list(), g.vertices()); // of the graph's vertices in the level
    places = id;
    vector<vertex_id> labels = places; // of the level's vertices
    for (std::size_t done = 1; level.keys.size() > 0; ++done) {
        const auto [communities, totals] = detail::move_vertices(level, options.resolution);
        const vector<vertex_id> leaders = detail::smallest_alike(communities);
        if (copy_if(std::tie(labels, totals), leaders == id, std::tie(labels, level.strengths)) ==
            leaders.size())
            break;

        vector<vertex_id> leaders_before;
        exclusive_scan(cast<vertex_id>(leaders == id), leaders_before);
        const auto next_vertex = replicate(replicate(leaders_before)[unchecked(leaders)]);
        places = next_vertex[unchecked(places)];
        detail::contract_edges(level, next_vertex);
        if (options.progress) options.progress(done);
    }
    places = replicate(labels)[unchecked(places)];
    return places;
}

} // namespace vex
