#include "harness/returned.hpp"
#include "libraries/vexil/entries.hpp"
#include "libraries/vexil/row_queue.hpp"

#include <vexil/graph/algorithms.hpp>

namespace bench {

namespace {

constexpr vex::graph_options plain{.undirected = true, .simple = true};

vex::graph<> graph_of(const row_queue& queue, const matrix_shape& shape, const vex::graph_options& options) {
    vex::vector<int> rows;
    vex::expand_segments(*queue.view(shape.offsets), rows);
    vex::graph<> built(shape.rows(), *queue.view(shape.columns), rows, options);
    vex::backend::release_pooled_memory(queue.get());
    return built;
}

template <class Work, class Algorithm>
contender running(const row_queue& queue, const Work& work, Algorithm algorithm) {
    using result = std::invoke_result_t<Algorithm&>;
    const returned<typename result::value_type> output;
    const auto call = [output, algorithm = std::make_shared<Algorithm>(algorithm)] {
        output.poison();
        output.keep([items = std::make_shared<result>((*algorithm)())] {
            host_array<typename result::value_type> host(items->size());
            vex::copy(*items, host.data());
            return host;
        });
    };
    return queue.queued(work, call, output);
}

} // namespace

contender vexil_entries::operator()(const bfs& work) const {
    const row_queue queue(home, name);
    const vex::graph<> g = graph_of(queue, work.shape, {.undirected = true});
    return running(queue, work, [=, turn = 0U]() mutable {
        return vex::bfs(g, work.sources[turn++ % work.sources.size()]);
    });
}

contender vexil_entries::operator()(const components& work) const {
    const row_queue queue(home, name);
    return running(queue, work,
                   [g = graph_of(queue, work.shape, {.undirected = true})] { return vex::wcc(g); });
}

contender vexil_entries::operator()(const pagerank& work) const {
    const row_queue queue(home, name);
    return running(queue, work,
                   [g = graph_of(queue, work.shape, {})] { return vex::pagerank(g, pagerank::iterations); });
}

template <class T>
contender vexil_entries::operator()(const rank_iteration<T>& work) const {
    const row_queue queue(home, name);
    return running(queue, work, [g = graph_of(queue, work.shape, {})] { return vex::pagerank<T>(g, 1); });
}

// The shape is its own transpose, so its entries are in the order of the graph's edges.
contender vexil_entries::operator()(const shortest_paths& work) const {
    const row_queue queue(home, name);
    return running(queue, work,
                   [g = graph_of(queue, work.shape, plain), weights = queue.view(work.weights()),
                    source = work.source] { return vex::sssp(g, *weights, source); });
}

contender vexil_entries::operator()(const core_numbers& work) const {
    const row_queue queue(home, name);
    return running(queue, work, [g = graph_of(queue, work.shape, plain)] { return vex::core_numbers(g); });
}

contender vexil_entries::operator()(const strong_components& work) const {
    const row_queue queue(home, name);
    return running(queue, work, [g = graph_of(queue, work.shape, {})] { return vex::scc(g); });
}

contender vexil_entries::operator()(const betweenness& work) const {
    const row_queue queue(home, name);
    return running(queue, work, [g = graph_of(queue, work.shape, plain)] { return vex::betweenness(g); });
}

contender vexil_entries::operator()(const louvain& work) const {
    const row_queue queue(home, name);
    return running(queue, work, [g = graph_of(queue, work.shape, plain)] { return vex::louvain(g); });
}

template contender vexil_entries::operator()(const rank_iteration<float>&) const;
template contender vexil_entries::operator()(const rank_iteration<double>&) const;

} // namespace bench
