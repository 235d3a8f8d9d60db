// Strong components. One CPU finds them by a depth-first search, in linear time.
//
// Other devices work in rounds (Alabandi, Sands, Biros and Burtscher, 2023). Each vertex draws a lot, and
// learns the least lot among the vertices that lead to it and among those to which it leads. If those are
// one, it is in that vertex's component. All of a component learn the same two lots, so an edge whose ends
// differ lies in none, and is dropped. Since the lots are random, the rounds cut the graph as a quicksort
// cuts its keys, and there are about log(vertices) of them.
#include "graph/algorithms/labels.hpp"
#include "graph/row_kernels.hpp"
#include "graph/tuning.hpp"

#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/graph/algorithms.hpp>
#include <vexil/random.hpp>

namespace vex {
namespace {

vector<vertex_id> search_in_depth(const graph<>& g) {
    using namespace detail;
    const queue_list& queues = g.queue_list();
    const std::size_t n = g.vertices();
    vector<vertex_id> labels(queues, n), reaches(queues, n), stack(queues, n), path(queues, n);
    const vector<std::uint64_t> next_edges(queues, n);
    reaches.clear();

    argument_list arguments;
    arguments.add(static_cast<vertex_id>(n)).add(labels()).add(reaches());
    arguments.add(stack()).add(path()).add(next_edges());
    reading_rows(g)
        .include("device/strong_chunks.cl")
        .launch({queues[0], 0, 0, 0}, plan_vertex_chunks(queues[0]), "strong_chunks", 1, arguments);
    return labels;
}

/// For each vertex, the least lot among those that lead to it, its own included.
vector<std::uint64_t> least_lots_before(const graph<>& g, vector<std::uint64_t> lots) {
    relax(vertex_subset::all(g), 0U, lots);
    return lots;
}

vector<vertex_id> split_in_rounds(graph<> rest) {
    const std::size_t n = rest.vertices();
    const auto id = element_index();
    vector<vertex_id> roots(rest.queue_list(), n);
    vector<std::uint64_t> lots(rest.queue_list(), n);
    roots = id;
    for (std::uint64_t round = 0; rest.edges() > 0; ++round) {
        // A lot ends with its vertex. The largest hub wins, since it is likely to be in a giant component.
        const auto draw = cast<std::uint64_t>(Random<std::uint32_t>()(id, round));
        lots = if_else(id == max_element(rest.out_degrees()), 0, draw << 32) | id;

        vector<vertex_id> sources = rest.sources();
        vector<vertex_id> targets = rest.targets();
        const vector<std::uint64_t> before = least_lots_before(rest, lots);
        const vector<std::uint64_t> after = least_lots_before({n, targets, sources}, lots);
        roots = if_else(before == after && before != lots, cast<vertex_id>(before), roots);

        const auto both = before << 32 | cast<vertex_id>(after);
        vector<std::uint8_t> stays;
        collect_edges(rest, at_source(both) == at_target(both) && at_source(before != after), stays);
        copy_if(std::tie(sources, targets), stays, std::tie(sources, targets));
        rest = {n, sources, targets};
    }
    return detail::smallest_alike(roots);
}

} // namespace

vector<vertex_id> scc(const graph<>& g) {
    if (g.options().undirected || g.vertices() == 0) return wcc(g);
    return detail::is_on_one_cpu(g) ? search_in_depth(g) : split_in_rounds(g);
}

} // namespace vex
