// A graph, and three ways to compute on it: gathering, frontier operators and a vertex program.
#include "expect.hpp"

#include <vexil/graph.hpp>
#include <vexil/vexil.hpp>

#include <limits>

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

vex::graph<double> roads(const vex::Context& ctx) {
    const vex::vector<vex::vertex_id> from(ctx, {0, 0, 1, 2}), to(ctx, {1, 2, 2, 3});
    const vex::vector<double> length(ctx, {1.0, 5.0, 2.0, 0.5});
    vex::graph g(5, from, to, length); // 5 vertices; vertex 4 has no edges
    return g;
}

void algorithms(const vex::graph<double>& g) {
    expect(vex::bfs(g, 0), {0, 1, 1, 2, vex::unreached});
    expect(vex::sssp(g, 0), {0, 1, 3, 3.5, infinity});
    expect(vex::wcc(g), {0, 0, 0, 0, 4});
}

void routes(const vex::graph<double>& g) {
    vex::vector<vex::vertex_id> before;
    vex::sssp(g, 0, before);
    expect(before, {0, 0, 1, 2, 4}); // 3 is reached from 2, 2 from 1, and 1 from 0
}

void other_weights(const vex::Context& ctx) {
    const vex::vector<vex::vertex_id> from(ctx, {1, 0, 0}), to(ctx, {2, 2, 1});
    const vex::vector<double> minutes(ctx, {2.0, 9.0, 1.0});
    const vex::graph<> g(3, from, to);
    expect(vex::sssp(g, g.ordered(from, to, minutes), 0), {0, 1, 3});
}

void analyses(const vex::graph<double>& g) {
    expect(vex::scc(g), {0, 1, 2, 3, 4});
    expect(vex::core_numbers(g), {2, 2, 2, 1, 0});
    expect(vex::betweenness(g), {0, 0, 2, 0, 0});
}

void gathering(const vex::graph<double>& g) {
    const vex::vector<double> toll(g.queue_list(), {10, 20, 30, 40, 50});
    vex::vector<double> cheapest;
    vex::gather_edges(g, vex::at_source(toll) + g.values(), cheapest, infinity, vex::minimum<double>());
    expect(cheapest, {infinity, 11, 15, 30.5, infinity});
}

void frontiers(const vex::graph<>& g) {
    vex::vector<unsigned> depth(g.queue_list(), g.vertices());
    depth = vex::unreached;

    vex::vertex_subset frontier(g, {0});
    for (unsigned level = 0; !frontier.empty(); ++level) {
        vex::vertex_map(frontier, level, depth);
        frontier = vex::vertex_filter(vex::edge_filter(frontier), depth == vex::unreached);
    }
    expect(depth, {0, 1, 1, 2, vex::unreached});
}

struct shortest_paths {
    static constexpr double identity = infinity;
    vex::minimum<double> combine;
    VEX_FUNCTION(double, gather, (double, target)(double, source)(double, edge), return source + edge;);
    VEX_FUNCTION(bool, apply, (double*, distance)(double, offer), //
                 return offer < *distance ? (*distance = offer, true) : false;);
};

void vertex_program(const vex::graph<double>& g) {
    vex::vector<double> distance(g.queue_list(), {0, infinity, infinity, infinity, infinity});
    vex::gas_engine engine(shortest_paths(), g, distance);
    engine.activate_all();
    engine.run();
    expect(distance, {0, 1, 3, 3.5, infinity});
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env && vex::Filter::DoublePrecision);
    const vex::graph<double> g = roads(ctx);
    algorithms(g);
    routes(g);
    other_weights(ctx);
    analyses(g);
    gathering(g);
    frontiers(g);
    vertex_program(g);
}
