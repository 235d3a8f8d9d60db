#include "harness/returned.hpp"
#include "libraries/libraries.hpp"

#include <networkit/centrality/Betweenness.hpp>
#include <networkit/centrality/CoreDecomposition.hpp>
#include <networkit/centrality/PageRank.hpp>
#include <networkit/community/PLM.hpp>
#include <networkit/components/ConnectedComponents.hpp>
#include <networkit/components/StronglyConnectedComponents.hpp>
#include <networkit/distance/BFS.hpp>

#include <algorithm>
#include <memory>

namespace bench {

namespace {

std::shared_ptr<const NetworKit::Graph> graph_of(const matrix_shape& shape, bool is_directed) {
    const auto g = std::make_shared<NetworKit::Graph>(shape.rows(), false, is_directed);
    shape.for_each_entry([&](std::size_t target, std::size_t source) { g->addEdge(source, target); });
    g->sortEdges();
    g->shrinkToFit();
    return g;
}

std::shared_ptr<const NetworKit::Graph> graph_of(const undirected_work& work) {
    const auto g = std::make_shared<NetworKit::Graph>(work.shape.rows());
    work.for_each_edge([&](std::size_t a, std::size_t b) { g->addEdge(a, b); });
    g->shrinkToFit();
    return g;
}

/// `item(algorithm, v)` reads the result of a vertex.
template <class Algorithm, class T = std::uint32_t>
contender finding(const auto& work, const std::shared_ptr<const NetworKit::Graph>& g, auto item) {
    const returned<T> items;
    const auto call = [=] {
        const auto found = std::make_shared<Algorithm>(*g);
        found->run();
        items.keep(work.shape.rows(), [found, item](std::size_t v) { return item(*found, v); });
    };
    return make_contender(work, call, items);
}

constexpr auto component_of = [](const auto& found, std::size_t v) { return found.componentOfNode(v); };

struct entries {
    contender operator()(const bfs& work) const {
        const returned<std::uint32_t> levels;
        const auto call = [=, g = graph_of(work.shape, false), turn = 0U]() mutable {
            const auto search =
                std::make_shared<NetworKit::BFS>(*g, work.sources[turn++ % work.sources.size()], false);
            search->run();
            levels.keep(work.shape.rows(), [search](std::size_t v) {
                return std::min<double>(search->distance(v), bfs::unreached);
            });
        };
        return make_contender(work, call, levels);
    }

    contender operator()(const components& work) const {
        return finding<NetworKit::ConnectedComponents>(work, graph_of(work.shape, false), component_of);
    }

    contender operator()(const strong_components& work) const {
        return finding<NetworKit::StronglyConnectedComponents>(work, graph_of(work.shape, true),
                                                               component_of);
    }

    contender operator()(const core_numbers& work) const {
        return finding<NetworKit::CoreDecomposition>(
            work, graph_of(work), [](auto& found, std::size_t v) { return found.score(v); });
    }

    contender operator()(const louvain& work) const {
        return finding<NetworKit::PLM>(work, graph_of(work),
                                       [](auto& found, std::size_t v) { return found.getPartition()[v]; });
    }

    // It counts an undirected path from both its ends.
    contender operator()(const betweenness& work) const {
        return finding<NetworKit::Betweenness, double>(
            work, graph_of(work), [](auto& found, std::size_t v) { return found.score(v) / 2; });
    }

    contender operator()(const pagerank& work) const {
        const returned<double> ranks;
        const auto call = [=, g = graph_of(work.shape, true)] {
            const auto found = std::make_shared<NetworKit::PageRank>(
                *g, pagerank::damping, 0.0, false, NetworKit::PageRank::SinkHandling::DISTRIBUTE_SINKS);
            found->maxIterations = pagerank::iterations;
            found->run();
            ranks.keep(work.shape.rows(), [found](std::size_t v) { return found->score(v); });
        };
        return make_contender(work, call, ranks);
    }
};

} // namespace

library networkit_library() {
    return make_library("NetworKit", "its makers' build, with OpenMP", entries{});
}

} // namespace bench
