// Sorting each vertex's neighbours by label brings equal ones together, and a scan counts them. A count above
// the complement of its label makes a score whose maximum is the commonest label, and the smallest on a tie.
#include <vexil/element_index.hpp>
#include <vexil/graph/algorithms.hpp>
#include <vexil/scan.hpp>
#include <vexil/sort.hpp>

namespace vex {

vector<vertex_id> cdlp(const graph<>& g, std::size_t iterations, const iteration_callback& progress) {
    constexpr std::uint64_t label_bits = 0xffff'ffff;
    const graph<> both_ways =
        g.options().undirected ? g : graph<>(g.vertices(), g.sources(), g.targets(), {.undirected = true});
    const vector<vertex_id> targets = both_ways.targets();

    vector<vertex_id> labels(g.queue_list(), g.vertices());
    labels = element_index();
    vector<std::uint64_t> keys;
    vector<std::uint64_t> counts;
    vector<std::uint64_t> best;
    for (std::size_t done = 1; done <= iterations; ++done) {
        collect_edges(both_ways, cast<std::uint64_t>(targets) << 32 | at_source(labels), keys);
        sort(keys);
        inclusive_scan_by_key(keys, 1, counts);
        gather_edges(both_ways, counts << 32 | ((keys & label_bits) ^ label_bits), best, 0,
                     maximum<std::uint64_t>());
        labels = if_else(best == 0, labels, best ^ label_bits);
        if (progress) progress(done);
    }
    return labels;
}

} // namespace vex
