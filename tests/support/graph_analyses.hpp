// Plain serial references for strong components, cores, betweenness and modularity.
#pragma once

#include "support/graphs.hpp"

#include <cmath>

namespace test {

/// Reals within that fraction of the expected ones become those.
inline std::vector<double> rounded_to(std::vector<double> found, const std::vector<double>& expected,
                                      double tolerance = 1e-10) {
    for (std::size_t i = 0; i < std::min(found.size(), expected.size()); ++i)
        if (std::abs(found[i] - expected[i]) <= tolerance * expected[i]) found[i] = expected[i];
    return found;
}

/// Each vertex has an edge to or from the next along both axes, with a random direction and weight.
inline host_graph street_grid(vex::vertex_id side) {
    std::mt19937 engine(side);
    host_graph grid{"grid", std::size_t{side} * side, {}};
    const auto join = [&](vex::vertex_id a, vex::vertex_id b) {
        if (engine() % 2 == 0) std::swap(a, b);
        grid.edges.push_back({a, b, static_cast<double>(engine() % 255 + 1)});
    };
    for (vex::vertex_id v = 0; v < grid.vertices; ++v) {
        if ((v + 1) % side != 0) join(v, v + 1);
        if (v + side < grid.vertices) join(v, v + side);
    }
    return grid;
}

/// Clique c has the vertices c, c + count and so on, and one edge to the next clique.
inline host_graph ring_of_cliques(vex::vertex_id count, vex::vertex_id members) {
    host_graph ring{"ring of cliques", std::size_t{count} * members, {}};
    for (vex::vertex_id v = 0; v < ring.vertices; ++v) {
        for (vex::vertex_id other = v + count; other < ring.vertices; other += count)
            ring.edges.push_back({v, other});
        if (v < count) ring.edges.push_back({v, count + (v + 1) % count});
    }
    return ring;
}

namespace serial {

inline std::vector<ids> targets_of(const host_graph& g) {
    std::vector<ids> targets(g.vertices);
    for (const host_edge& edge : g.edges)
        targets[edge.source].push_back(edge.target);
    return targets;
}

/// The vertices that a breadth-first search reaches, in its order, and the level of each vertex.
inline std::pair<ids, ids> search(const std::vector<ids>& targets, vex::vertex_id source) {
    ids order{source}, levels(targets.size(), vex::unreached);
    levels[source] = 0;
    for (std::size_t next = 0; next < order.size(); ++next)
        for (const vex::vertex_id target : targets[order[next]])
            if (levels[target] == vex::unreached) {
                levels[target] = levels[order[next]] + 1;
                order.push_back(target);
            }
    return {order, levels};
}

inline ids strong_components(const host_graph& g) {
    const std::vector<ids> targets = targets_of(g);
    const auto levels = tabulate(g.vertices, [&](vex::vertex_id v) { return search(targets, v).second; });
    return tabulate(g.vertices, [&](std::size_t v) {
        vex::vertex_id smallest = 0;
        while (levels[v][smallest] == vex::unreached || levels[smallest][v] == vex::unreached)
            ++smallest;
        return smallest;
    });
}

inline ids core_numbers(const host_graph& g) {
    const std::vector<ids> neighbours = targets_of(g.ordered({.undirected = true, .simple = true}));
    ids degrees = tabulate(g.vertices, [&](std::size_t v) { return std::uint32_t(neighbours[v].size()); });
    ids cores(g.vertices);
    for (std::uint32_t level = 0, gone = 0; gone < g.vertices; ++gone) {
        const auto v = static_cast<std::size_t>(std::ranges::min_element(degrees) - degrees.begin());
        cores[v] = level = std::max(level, degrees[v]);
        degrees[v] = vex::unreached;
        for (const vex::vertex_id neighbour : neighbours[v])
            --degrees[neighbour];
    }
    return cores;
}

/// Brandes's algorithm, for ordered pairs. A long double holds the counts that a double does not.
inline std::vector<double> betweenness(const host_graph& g, const ids& sources, double scale = 1) {
    const std::vector<ids> targets = targets_of(g.ordered({.simple = true}));
    std::vector<double> scores(g.vertices);
    for (const vex::vertex_id source : sources) {
        const auto [order, levels] = search(targets, source);
        std::vector<long double> paths(g.vertices), dependency(g.vertices);
        paths[source] = 1;
        for (const vex::vertex_id v : order)
            for (const vex::vertex_id w : targets[v])
                paths[w] += levels[w] == levels[v] + 1 ? paths[v] : 0;
        for (auto v = order.rbegin(); *v != source; ++v) {
            for (const vex::vertex_id w : targets[*v])
                dependency[*v] +=
                    levels[w] == levels[*v] + 1 ? paths[*v] / paths[w] * (1 + dependency[w]) : 0;
            scores[*v] += scale * static_cast<double>(dependency[*v]);
        }
    }
    return scores;
}

inline ids all_vertices(const host_graph& g) {
    return tabulate(g.vertices, [](vex::vertex_id v) { return v; });
}

/// The most that joining two of the communities would add to the modularity. Edges have no direction.
inline double best_merger(const host_graph& g, const ids& labels) {
    std::vector<double> strengths(g.vertices);
    std::map<std::pair<vex::vertex_id, vex::vertex_id>, double> between;
    double total = 0;
    for (const auto& [source, target, weight] : g.edges) {
        strengths[labels[source]] += weight;
        strengths[labels[target]] += weight;
        total += 2 * weight;
        if (labels[source] != labels[target]) between[std::minmax(labels[source], labels[target])] += weight;
    }
    double best = 0;
    for (const auto& [pair, weight] : between)
        best = std::max(best, weight - strengths[pair.first] * strengths[pair.second] / total);
    return best > 0 ? 2 * best / total : 0;
}

inline double modularity(const host_graph& g, const ids& labels) {
    std::vector<double> strengths(g.vertices);
    double within = 0, total = 0;
    for (const auto& [source, target, weight] : g.edges) {
        strengths[labels[source]] += weight;
        strengths[labels[target]] += weight;
        total += 2 * weight;
        within += labels[source] == labels[target] ? 2 * weight : 0;
    }
    return (within - std::inner_product(strengths.begin(), strengths.end(), strengths.begin(), 0.0) / total) /
           total;
}

} // namespace serial

} // namespace test
