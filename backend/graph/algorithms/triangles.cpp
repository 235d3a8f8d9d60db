// Triangles, and the clustering coefficient. Each edge counts the neighbours that its two ends share.
#include "graph/algorithms/simplified.hpp"

#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/graph/algorithms.hpp>
#include <vexil/reductor.hpp>
#include <vexil/replicate.hpp>
#include <vexil/scan.hpp>

namespace vex {
namespace {

// The first place from `first` on whose item is not less, found in steps that double and then halve.
VEX_FUNCTION_S(std::uint64_t, gallop,
               (const vertex_id*, list)(std::uint64_t, first)(std::uint64_t, size)(vertex_id, item), R"(
    ulong step = 1;
    for (; first + step <= size && list[first + step - 1] < item; step *= 2)
        first += step;
    for (step /= 2; step > 0; step /= 2)
        if (first + step <= size && list[first + step - 1] < item) first += step;
    return first;)");

// Each item of the shorter list gallops through the longer, so a hub costs its neighbours little.
VEX_FUNCTION_SD(std::uint32_t, shared_items,
                (const vertex_id*, a)(std::uint32_t, a_size)(const vertex_id*, b)(std::uint32_t, b_size),
                (gallop), R"(
    const bool swaps = a_size > b_size;
    const ulong few = min(a_size, b_size), many = max(a_size, b_size);
    uint count = 0;
    for (ulong i = 0, first = 0; i < few && first < many; ++i) {
        first = gallop(swaps ? a : b, first, many, (swaps ? b : a)[i]);
        count += first < many && (swaps ? a : b)[first] == (swaps ? b : a)[i];
    }
    return count;)");

/// The ascending in-neighbours of every vertex, on every device.
struct neighbour_lists {
    explicit neighbour_lists(const graph<>& g) : sizes(g.in_degrees()), all(replicate(g.sources())) {
        exclusive_scan(sizes, offsets);
    }

    const vector<std::uint32_t>& sizes;
    vector<std::uint64_t> offsets;
    decltype(replicate(sizes)) all;
};

/// For each vertex: how often one of its in-neighbours in `g` is an in-neighbour of another in `inner`.
vector<std::uint64_t> closed_paths(const graph<>& g, const graph<>& inner) {
    const neighbour_lists own(g);
    const neighbour_lists theirs(inner);
    vector<std::uint64_t> counts;
    gather_edges(g,
                 shared_items(own.all + at_target(own.offsets), at_target(own.sizes),
                              theirs.all + at_source(theirs.offsets), at_source(theirs.sizes)),
                 counts);
    return counts;
}

} // namespace

vector<double> lcc(const graph<>& g) {
    const graph<> both_ways = detail::simplified_both_ways(g);
    const vector<std::uint64_t> edges_among = closed_paths(both_ways, detail::simplified(g));
    const auto k = cast<double>(both_ways.in_degrees());
    return if_else(k < 2, 0, edges_among / (k * (k - 1)));
}

// Edges lead from the end of higher degree, so every list is short and a triangle is counted once.
std::uint64_t triangles(const graph<>& g) {
    const graph<> both_ways = detail::simplified_both_ways(g);
    const auto standing = cast<std::uint64_t>(both_ways.in_degrees()) << 32 | element_index();
    vector<std::uint8_t> descends;
    collect_edges(both_ways, at_source(standing) > at_target(standing), descends);

    vector<vertex_id> sources = both_ways.sources();
    vector<vertex_id> targets = both_ways.targets();
    copy_if(std::tie(sources, targets), descends, std::tie(sources, targets));
    const graph<> oriented(g.vertices(), sources, targets);
    return Reductor<std::uint64_t>(g.queue_list())(closed_paths(oriented, oriented));
}

} // namespace vex
