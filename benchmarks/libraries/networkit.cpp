#include "harness/returned.hpp"
#include "libraries/libraries.hpp"

#include <networkit/centrality/PageRank.hpp>
#include <networkit/components/ConnectedComponents.hpp>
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
        const returned<std::uint32_t> labels;
        const auto call = [=, g = graph_of(work.shape, false)] {
            const auto found = std::make_shared<NetworKit::ConnectedComponents>(*g);
            found->run();
            labels.keep(work.shape.rows(), [found](std::size_t v) { return found->componentOfNode(v); });
        };
        return make_contender(work, call, labels);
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
