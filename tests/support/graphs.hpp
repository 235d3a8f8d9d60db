// Graphs on the host, and plain serial algorithms on them.
#pragma once

#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/graph.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <queue>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace test {

using ids = std::vector<vex::vertex_id>;

struct host_edge {
    vex::vertex_id source;
    vex::vertex_id target;
    double weight = 1;
};

struct host_graph {
    std::string name;
    std::size_t vertices;
    std::vector<host_edge> edges;

    template <class T>
    std::vector<T> column(T host_edge::* member) const {
        return tabulate(edges.size(), [&](std::size_t e) { return edges[e].*member; });
    }

    vex::graph<double> on(const queue_list& queues, const vex::graph_options& options = {}) const {
        return {vertices, vex::vector(queues, column(&host_edge::source)),
                vex::vector(queues, column(&host_edge::target)),
                vex::vector(queues, column(&host_edge::weight)), options};
    }

    /// The edges that a graph with these options has, in its order.
    host_graph ordered(const vex::graph_options& options = {}) const {
        const auto ends = [](const host_edge& edge) { return std::pair(edge.target, edge.source); };
        host_graph result{name, vertices, {}};
        for (const auto& [source, target, weight] : edges) {
            if (source != target || !options.simple) result.edges.push_back({source, target, weight});
            if (source != target && options.undirected) result.edges.push_back({target, source, weight});
        }
        std::ranges::stable_sort(result.edges, {}, ends);
        if (options.simple || options.distinct)
            result.edges.erase(std::ranges::unique(result.edges, {}, ends).begin(), result.edges.end());
        return result;
    }
};

/// With loops and repeats. Low ids are hubs if `skew` is above 1.
inline host_graph random_graph(std::size_t vertices, std::size_t edges, unsigned skew = 1,
                               unsigned seed = 1) {
    std::mt19937 engine(seed);
    const auto vertex = [&] {
        std::size_t bound = vertices;
        for (unsigned i = 0; i < skew; ++i)
            bound = engine() % bound + 1;
        return static_cast<vex::vertex_id>(bound - 1);
    };
    return {"random, " + std::to_string(edges) + " edges", vertices, tabulate(edges, [&](std::size_t) {
                return host_edge{vertex(), vertex(), static_cast<double>(engine() % 1000) / 7};
            })};
}

inline host_graph path_graph(std::size_t vertices) {
    return {"path", vertices, tabulate(vertices - 1, [](std::size_t i) {
                return host_edge{static_cast<vex::vertex_id>(i), static_cast<vex::vertex_id>(i + 1), 0.1};
            })};
}

/// Vertex 1 has edges to and from each of the leaves. Vertex 0 has edges to the last fifth of them.
inline host_graph hub_graph(vex::vertex_id leaves) {
    host_graph hub{"hub", leaves + std::size_t{2}, {}};
    for (vex::vertex_id leaf = 2; leaf < hub.vertices; ++leaf) {
        hub.edges.insert(hub.edges.end(), {{1, leaf}, {leaf, 1}});
        if (leaf > leaves - leaves / 5) hub.edges.push_back({0, leaf});
    }
    return hub;
}

inline std::vector<host_graph> small_graphs() {
    return {{"one vertex", 1, {}},
            {"no edges", 70, {}},
            {"one loop", 1, {{0, 0}}},
            {"loops and repeats", 4, {{0, 1, 5}, {1, 0, 4}, {2, 2}, {0, 1, 3}, {1, 2, 0}, {2, 0}, {2, 2, 9}}},
            path_graph(70),
            hub_graph(300),
            random_graph(500, 400),
            random_graph(300, 6000, 3)};
}

namespace serial {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Dijkstra's algorithm.
inline std::vector<double> distances(const host_graph& g, const ids& sources, bool weighted) {
    std::vector<std::vector<host_edge>> leaving(g.vertices);
    for (const host_edge& edge : g.edges)
        leaving[edge.source].push_back(edge);

    using entry = std::pair<double, vex::vertex_id>;
    std::priority_queue<entry, std::vector<entry>, std::greater<>> open;
    for (const vex::vertex_id source : sources)
        open.emplace(0, source);
    std::vector<double> result(g.vertices, infinity);
    while (!open.empty()) {
        const auto [distance, vertex] = open.top();
        open.pop();
        if (distance >= result[vertex]) continue;
        result[vertex] = distance;
        for (const host_edge& edge : leaving[vertex])
            open.emplace(distance + (weighted ? edge.weight : 1), edge.target);
    }
    return result;
}

inline ids levels(const host_graph& g, const ids& sources) {
    const std::vector<double> hops = distances(g, sources, false);
    return tabulate(g.vertices, [&](std::size_t v) {
        return hops[v] == infinity ? vex::unreached : static_cast<std::uint32_t>(hops[v]);
    });
}

inline std::vector<double> pagerank(const host_graph& g, std::size_t iterations, bool weighted = false,
                                    double damping = 0.85, std::vector<double> liked = {}) {
    liked.resize(g.vertices, 1);
    const double all_liked = std::accumulate(liked.begin(), liked.end(), 0.0);
    const auto n = static_cast<double>(g.vertices);
    std::vector<double> degree(g.vertices);
    for (const host_edge& edge : g.edges)
        degree[edge.source] += weighted ? edge.weight : 1;

    std::vector<double> rank(g.vertices, 1 / n);
    for (std::size_t i = 0; i < iterations; ++i) {
        double stranded = 0;
        for (std::size_t v = 0; v < g.vertices; ++v)
            stranded += degree[v] == 0 ? rank[v] : 0;
        std::vector<double> next = tabulate(g.vertices, [&](std::size_t v) {
            return (1 - damping + damping * stranded) * liked[v] / all_liked;
        });
        for (const host_edge& edge : g.edges)
            if (degree[edge.source] > 0)
                next[edge.target] +=
                    damping * rank[edge.source] * (weighted ? edge.weight : 1) / degree[edge.source];
        rank = next;
    }
    return rank;
}

inline ids components(const host_graph& g) {
    ids parent(g.vertices);
    std::iota(parent.begin(), parent.end(), 0U);
    const auto root = [&](std::size_t v) {
        while (parent[v] != v)
            v = parent[v] = parent[parent[v]];
        return static_cast<vex::vertex_id>(v);
    };
    for (const host_edge& edge : g.edges) {
        const auto [low, high] = std::minmax({root(edge.source), root(edge.target)});
        parent[high] = low;
    }
    return tabulate(g.vertices, root);
}

inline ids communities(const host_graph& g, std::size_t iterations) {
    ids labels(g.vertices);
    std::iota(labels.begin(), labels.end(), 0U);
    for (std::size_t i = 0; i < iterations; ++i) {
        std::vector<std::map<vex::vertex_id, int>> votes(g.vertices);
        for (const host_edge& edge : g.edges) {
            ++votes[edge.target][labels[edge.source]];
            if (edge.source != edge.target) ++votes[edge.source][labels[edge.target]];
        }
        for (std::size_t v = 0; v < g.vertices; ++v)
            if (!votes[v].empty())
                labels[v] =
                    std::ranges::max_element(votes[v], {}, [](auto vote) { return vote.second; })->first;
    }
    return labels;
}

/// For each vertex, the edges among its neighbours, and how many those are.
inline std::vector<std::pair<double, double>> neighbourhoods(const host_graph& g) {
    std::vector<std::set<vex::vertex_id>> neighbours(g.vertices);
    const host_graph simple = g.ordered({.simple = true});
    for (const host_edge& edge : simple.edges) {
        neighbours[edge.source].insert(edge.target);
        neighbours[edge.target].insert(edge.source);
    }
    std::vector<std::pair<double, double>> result(g.vertices);
    for (const host_edge& edge : simple.edges) {
        const auto [few, many] = std::minmax({edge.source, edge.target}, [&](auto a, auto b) {
            return neighbours[a].size() < neighbours[b].size();
        });
        for (const vex::vertex_id v : neighbours[few])
            result[v].first += neighbours[many].contains(v) ? 1 : 0;
    }
    for (std::size_t v = 0; v < g.vertices; ++v)
        result[v].second = static_cast<double>(neighbours[v].size());
    return result;
}

inline std::vector<double> clustering(const host_graph& g) {
    std::vector<double> result;
    for (const auto& [edges, k] : neighbourhoods(g))
        result.push_back(k < 2 ? 0 : edges / (k * (k - 1)));
    return result;
}

inline std::uint64_t triangles(const host_graph& g) {
    double corners = 0;
    for (const auto& [edges, k] : neighbourhoods(g.ordered({.undirected = true})))
        corners += edges / 2;
    return static_cast<std::uint64_t>(corners / 3);
}

} // namespace serial

} // namespace test
