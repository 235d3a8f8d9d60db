// Weak components. Most graphs have one giant component, whose edges need not all be looked at.
//
// One CPU joins trees (Sutton, Ben-Nun and Barak, 2018): first along two edges of each vertex, which finds
// most of the giant, and then along the other edges of the vertices outside it. The cost is nearly linear.
//
// On other devices, one search from the largest hub finds most of the giant. The edges that remain are
// contracted in rounds: each component joins the smallest of its neighbours, which at least halves their
// number every two rounds.
#include "graph/row_kernels.hpp"
#include "graph/tuning.hpp"

#include <vexil/builtins.hpp>
#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/graph/algorithms.hpp>
#include <vexil/reductor.hpp>
#include <vexil/replicate.hpp>

namespace vex {
namespace {

void join_trees(const graph<>& g, vector<vertex_id>& parents) {
    using namespace detail;
    constexpr std::uint32_t link_first = 0, link_others = 1, flatten = 2;
    const graph_part& part = g.structure()->parts.front();
    const launch_plan plan = plan_vertex_chunks(part.queue());
    bound_recipe kernel = reading_rows(g);
    kernel.constant("UNDIRECTED", g.options().undirected)
        .constant("LINK_FIRST", link_first)
        .constant("FLATTEN", flatten)
        .include("device/link_chunks.cl");
    const auto run = [&](std::uint32_t stage, vertex_id giant = 0) {
        kernel.launch({part.queue(), 0, 0, 0}, plan, "link_chunks", divide_up(g.vertices(), plan.shape.rows),
                      argument_list().add(g.vertices()).add(stage).add(giant).add(parents()));
    };

    parents = element_index();
    if (g.edges() == 0) return;
    run(link_first);
    run(flatten);
    run(link_others, parents[part.vertex_of_slot[0]]); // the root of one of the largest hubs
    run(flatten);
}

/// Each label names a vertex with a label no larger. They end up naming one that is its own label.
void jump_to_roots(vector<vertex_id>& labels) {
    for (;;) {
        const auto label_of = replicate(labels);
        if (all_of(labels.queue_list())(label_of[labels] == labels)) return;
        labels = label_of[label_of[label_of[labels]]];
    }
}

void search_and_contract(const graph<>& g, vector<vertex_id>& labels) {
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
}

} // namespace

vector<vertex_id> wcc(const graph<>& g) {
    vector<vertex_id> labels(g.queue_list(), g.vertices());
    if (g.vertices() == 0) return labels;
    if (detail::is_on_one_cpu(g))
        join_trees(g, labels);
    else
        search_and_contract(g, labels);
    return labels;
}

} // namespace vex
