#include "libraries/libraries.hpp"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

#include <limits>
#include <memory>
#include <utility>
#include <vector>

namespace bench {

namespace {

using csr_graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                     boost::no_property, std::uint32_t, std::uint32_t>;

std::shared_ptr<const csr_graph> csr_both_ways(const matrix_shape& shape) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    shape.for_each_entry(
        [&](std::uint32_t a, std::uint32_t b) { edges.insert(edges.end(), {{a, b}, {b, a}}); });
    return std::make_shared<csr_graph>(boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
                                       shape.rows());
}

// Its page_rank is left out: it loses the rank of vertices without out-edges, so it gives another answer.
struct entries {
    contender operator()(const bfs& work) const {
        const host_array<std::uint32_t> levels(work.shape.rows());
        const auto call = [=, g = csr_both_ways(work.shape), turn = 0U]() mutable {
            const std::uint32_t source = work.sources[turn++ % work.sources.size()];
            std::ranges::fill(levels, bfs::unreached);
            levels[source] = 0;
            const auto recorder = boost::record_distances(levels.data(), boost::on_tree_edge());
            boost::breadth_first_search(*g, source, boost::visitor(boost::make_bfs_visitor(recorder)));
        };
        return make_contender(work, call, levels);
    }

    contender operator()(const components& work) const {
        const host_array<std::uint32_t> labels(work.shape.rows());
        return make_contender(
            work, [=, g = csr_both_ways(work.shape)] { boost::connected_components(*g, labels.data()); },
            labels);
    }

    // The entries are sorted already, and so keep their order.
    contender operator()(const shortest_paths& work) const {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
        work.shape.for_each_entry([&](std::uint32_t a, std::uint32_t b) { edges.emplace_back(a, b); });
        const auto g = std::make_shared<csr_graph>(boost::edges_are_sorted, edges.begin(), edges.end(),
                                                   work.shape.rows());
        const host_array<double> distances(work.shape.rows());
        const auto call = [=, weights = work.weights().host()] {
            const auto weight = boost::make_iterator_property_map(weights.data(), get(boost::edge_index, *g));
            boost::dijkstra_shortest_paths_no_color_map(
                *g, work.source,
                boost::weight_map(weight)
                    .distance_map(distances.data())
                    .distance_inf(std::numeric_limits<double>::infinity()));
        };
        return make_contender(work, call, distances);
    }
};

} // namespace

library boost_graph_library() {
    return make_library("Boost.Graph", "a compressed_sparse_row_graph with 32-bit indices", entries{});
}

} // namespace bench
