// Betweenness (Brandes, 2001). A search from each source counts the shortest paths to every vertex, level by
// level. On the way back, each vertex finds its *dependency*: the share of the paths to the vertices behind
// it that pass through it. Its score is the sum of those over the sources, at a cost of three visits to each
// edge for each source.
//
// The searches are independent, so every device gets the whole graph and some of the sources, and each of
// its blocks runs whole searches (McLaughlin and Bader, 2014). Which block takes which source is fixed, and
// so is the order of every sum.
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "graph/algorithms/simplified.hpp"
#include "graph/partitions.hpp"
#include "graph/row_kernels.hpp"
#include "graph/tuning.hpp"

#include <vexil/graph/algorithms.hpp>
#include <vexil/replicate.hpp>

#include <algorithm>
#include <random>

namespace vex {

namespace detail {
namespace {

/// One device's searches.
class path_counter {
public:
    path_counter(graph<> whole, vector<vertex_id> sources)
        : whole_(std::move(whole)), sources_(std::move(sources)),
          blocks_(std::min(sources_.size(), searches_at_once(queue(), whole_.vertices()))) {
        levels_.clear();
        scores_.clear();
    }

    /// Takes those of the sources [first, end) that it has.
    void search(std::size_t first, std::size_t end) const {
        if (first >= sources_.size()) return;
        argument_list arguments;
        arguments.add(whole_.vertices()).add(first).add(std::min(end, sources_.size()));
        arguments.add(levels_()).add(queues_()).add(starts_()).add(scales_()).add(amounts_()).add(scores_());
        bound_recipe kernel = reading_rows(whole_);
        kernel.reader("source", type_of<vertex_id>(), lower(as_node(sources_)))
            .include("device/count_paths.cl");
        within_block_limits([&] {
            kernel.launch({queue(), 0, 0, 0}, plan_searches(queue()), "count_paths", blocks_, arguments);
        });
    }

    void add_scores_to(vector<double> totals) const {
        for (std::size_t block = 0; block < blocks_; ++block)
            totals += subrange(scores_, block * totals.size(), (block + 1) * totals.size());
    }

private:
    const backend::command_queue& queue() const { return whole_.queue_list().front(); }

    /// An item for each vertex and each block.
    template <class T>
    vector<T> scratch() const {
        return {whole_.queue_list(), blocks_ * whole_.vertices()};
    }

    graph<> whole_;
    vector<vertex_id> sources_;
    std::size_t blocks_;
    vector<std::uint32_t> levels_ = scratch<std::uint32_t>();
    vector<vertex_id> queues_ = scratch<vertex_id>();
    vector<std::uint32_t> starts_ = scratch<std::uint32_t>();
    vector<std::uint32_t> scales_ = scratch<std::uint32_t>();
    vector<double> amounts_ = scratch<double>();
    vector<double> scores_ = scratch<double>();
};

/// One for each of this rank's devices that has sources.
std::vector<std::optional<path_counter>> counters_for(const graph<>& g, const vector<vertex_id>& sources) {
    std::vector<std::optional<path_counter>> counters(g.queue_list().size());
    if (counters.size() == 1) {
        counters.front().emplace(simplified(g), sources);
        return counters;
    }
    const auto from = typed<vertex_id>(vex::replicate(g.sources()).copies);
    const auto to = typed<vertex_id>(vex::replicate(g.targets()).copies);
    for_each_own_part(g.queue_list(), [&](std::size_t part) {
        if (sources.part_size(part) == 0) return;
        counters[part].emplace(
            graph<>(g.vertices(), part_of(from, part), part_of(to, part), {.simple = true}),
            part_of(sources, part));
    });
    return counters;
}

vector<double> total_dependencies(const graph<>& g, const vector<vertex_id>& sources,
                                  const iteration_callback& progress) {
    const queue_list& queues = g.queue_list();
    auto totals = laid_out<double>(copies_on(queues, g.vertices()));
    totals.clear();
    if (sources.size() > 0 && g.edges() > 0) {
        const std::vector<std::optional<path_counter>> counters = counters_for(g, sources);
        const std::size_t batch = searches_per_launch(queues.front(), g.vertices(), g.edges());
        for (std::size_t first = 0, done = 0; done < sources.size(); first += batch) {
            for_each_own_part(queues, [&](std::size_t part) {
                if (counters[part]) counters[part]->search(first, first + batch);
            });
            for (std::size_t part = 0; part < queues.size(); ++part)
                done += std::clamp(sources.part_size(part), first, first + batch) - first;
            if (progress) progress(done);
        }
        for_each_own_part(queues, [&](std::size_t part) {
            if (counters[part]) counters[part]->add_scores_to(part_of(totals, part));
        });
    }
    auto scores = laid_out<double>(g.structure()->vertices);
    fold_copies(totals, scores, std::plus());
    return scores;
}

/// Each vertex in turn is taken with the chance that the samples still wanted have among those left.
std::vector<vertex_id> sampled_vertices(std::size_t vertices, std::size_t samples, std::uint64_t seed) {
    std::mt19937_64 engine(seed);
    std::vector<vertex_id> taken;
    for (vertex_id vertex = 0; taken.size() < samples; ++vertex)
        if (engine() % (vertices - vertex) < samples - taken.size()) taken.push_back(vertex);
    return taken;
}

/// An undirected path is found from both its ends.
double share_of_one_end(const graph<>& g) {
    return g.options().undirected ? 0.5 : 1;
}

} // namespace
} // namespace detail

vector<double> betweenness(const vertex_subset& sources) {
    const graph<>& g = sources.parent();
    return detail::total_dependencies(g, sources.ids(), {}) * detail::share_of_one_end(g);
}

vector<double> betweenness(const graph<>& g, const betweenness_options& options) {
    if (options.samples == 0U) throw error("betweenness: the number of samples must be above 0");
    const std::size_t samples = std::min(options.samples.value_or(g.vertices()), g.vertices());
    const vertex_subset sources(g, detail::sampled_vertices(g.vertices(), samples, options.seed));
    const double each_stands_for =
        static_cast<double>(g.vertices()) / static_cast<double>(std::max<std::size_t>(samples, 1));
    return detail::total_dependencies(g, sources.ids(), options.progress) *
           (each_stands_for * detail::share_of_one_end(g));
}

} // namespace vex
