// Most graphs have one giant component, and one search from the largest hub finds most of it. The edges that
// remain are contracted in rounds: each component joins the smallest of its neighbours, which at least halves
// their number every two rounds.
#include <vexil/builtins.hpp>
#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/graph/algorithms.hpp>
#include <vexil/reductor.hpp>
#include <vexil/replicate.hpp>

namespace vex {
namespace {

/// Each label names a vertex with a label no larger. They end up naming one that is its own label.
void jump_to_roots(vector<vertex_id>& labels) {
    for (;;) {
        const auto label_of = replicate(labels);
        if (all_of(labels.queue_list())(label_of[labels] == labels)) return;
        labels = label_of[label_of[label_of[labels]]];
    }
}

} // namespace

vector<vertex_id> wcc(const graph<>& g) {
    vector<vertex_id> labels(g.queue_list(), g.vertices());
    if (g.vertices() == 0) return labels;

    const auto id = cast<vertex_id>(element_index());
    const vector<std::uint32_t> levels = bfs(g, max_element(g.out_degrees()));
    labels = if_else(levels != unreached, vertex_id(max_element(levels != unreached)), id);

    // An edge from a reached vertex enters a reached one, so only those that leave the others remain.
    const edge_set remaining = out_edges(vertex_subset::where(g, levels == unreached));
    vector<vertex_id> low, high;
    collect_edges(remaining, at_source(labels), low);
    collect_edges(remaining, at_target(labels), high);

    while (copy_if(std::tuple(min(low, high), max(low, high)), low != high, std::tie(low, high)) > 0) {
        const graph<> between(g.vertices(), low, high);
        vector<vertex_id> smallest;
        gather_edges(between, at_source(labels), smallest, unreached, minimum<vertex_id>());
        labels = min(labels, smallest);
        jump_to_roots(labels);

        const auto label_of = replicate(labels);
        low = label_of[low];
        high = label_of[high];
    }
    return labels;
}

} // namespace vex
