#include "harness/returned.hpp"
#include "libraries/libraries.hpp"

#include <igraph/igraph.h>

#include <memory>
#include <vector>

namespace bench {

namespace {

/// Calls `init(object, arguments...)`, and returns an owner of the object. A failure ends the program.
template <class Object, class... Parameters>
std::shared_ptr<Object> made(igraph_error_t (*init)(Object*, Parameters...), void (*destroy)(Object*),
                             auto... arguments) {
    auto object = std::make_shared<Object>();
    init(object.get(), arguments...);
    return {object.get(), [object, destroy](Object* held) { destroy(held); }};
}

std::shared_ptr<igraph_vector_int_t> integers() {
    return made(igraph_vector_int_init, igraph_vector_int_destroy, 0);
}

std::shared_ptr<igraph_t> graph_of(const matrix_shape& shape, igraph_bool_t is_directed) {
    const auto ends = integers();
    shape.for_each_entry([&](igraph_integer_t target, igraph_integer_t source) {
        igraph_vector_int_push_back(ends.get(), source);
        igraph_vector_int_push_back(ends.get(), target);
    });
    return made(igraph_create, igraph_destroy, ends.get(), shape.rows(), is_directed);
}

std::shared_ptr<igraph_t> graph_of(const undirected_work& work) {
    const auto ends = integers();
    work.for_each_edge([&](igraph_integer_t a, igraph_integer_t b) {
        igraph_vector_int_push_back(ends.get(), a);
        igraph_vector_int_push_back(ends.get(), b);
    });
    return made(igraph_create, igraph_destroy, ends.get(), work.shape.rows(), false);
}

/// `fill(graph, found)` gives an integer for each vertex.
contender labelling(const auto& work, const std::shared_ptr<igraph_t>& g, auto fill) {
    const returned<std::uint32_t> labels;
    const auto call = [=] {
        const auto found = integers();
        fill(g.get(), found.get());
        labels.keep(work.shape.rows(), [found](std::size_t v) { return VECTOR(*found)[v]; });
    };
    return make_contender(work, call, labels);
}

host_array<std::uint32_t> levels_of(std::size_t vertices, const igraph_vector_int_t& order,
                                    const igraph_vector_int_t& layers) {
    host_array<std::uint32_t> levels(vertices);
    std::ranges::fill(levels, bfs::unreached);
    for (std::uint32_t level = 0; level + 1 < igraph_vector_int_size(&layers); ++level)
        for (igraph_integer_t k = VECTOR(layers)[level]; k < VECTOR(layers)[level + 1]; ++k)
            levels[VECTOR(order)[k]] = level;
    return levels;
}

struct entries {
    contender operator()(const bfs& work) const {
        const returned<std::uint32_t> levels;
        const auto call = [=, g = graph_of(work.shape, false), turn = 0U]() mutable {
            const auto order = integers();
            const auto layers = integers();
            igraph_bfs_simple(g.get(), work.sources[turn++ % work.sources.size()], IGRAPH_ALL, order.get(),
                              layers.get(), nullptr);
            levels.keep([=, vertices = work.shape.rows()] { return levels_of(vertices, *order, *layers); });
        };
        return make_contender(work, call, levels);
    }

    contender operator()(const components& work) const {
        return labelling(work, graph_of(work.shape, false), [](auto* g, auto* found) {
            igraph_connected_components(g, found, nullptr, nullptr, IGRAPH_WEAK);
        });
    }

    contender operator()(const strong_components& work) const {
        return labelling(work, graph_of(work.shape, true), [](auto* g, auto* found) {
            igraph_connected_components(g, found, nullptr, nullptr, IGRAPH_STRONG);
        });
    }

    contender operator()(const core_numbers& work) const {
        return labelling(work, graph_of(work),
                         [](auto* g, auto* found) { igraph_coreness(g, found, IGRAPH_ALL); });
    }

    contender operator()(const louvain& work) const {
        return labelling(work, graph_of(work), [](auto* g, auto* found) {
            igraph_community_multilevel(g, nullptr, 1, found, nullptr, nullptr);
        });
    }

    contender operator()(const betweenness& work) const {
        const returned<double> scores;
        const auto call = [=, g = graph_of(work)] {
            const auto found = made(igraph_vector_init, igraph_vector_destroy, 0);
            igraph_betweenness(g.get(), found.get(), igraph_vss_all(), false, nullptr);
            scores.keep(work.shape.rows(), [found](std::size_t v) { return VECTOR(*found)[v]; });
        };
        return make_contender(work, call, scores);
    }

    contender operator()(const pagerank& work) const {
        const returned<double> ranks;
        const auto call = [=, g = graph_of(work.shape, true)] {
            const auto found = made(igraph_vector_init, igraph_vector_destroy, 0);
            igraph_pagerank(g.get(), IGRAPH_PAGERANK_ALGO_PRPACK, found.get(), nullptr, igraph_vss_all(),
                            true, pagerank::damping, nullptr, nullptr);
            ranks.keep(work.shape.rows(), [found](std::size_t v) { return VECTOR(*found)[v]; });
        };
        return make_contender(work, call, ranks);
    }
};

} // namespace

library igraph_library() {
    return make_library("igraph", IGRAPH_VERSION "; its PageRank is PRPACK, which runs to convergence",
                        entries{});
}

} // namespace bench
