#include <vexil/graph/algorithms.hpp>
#include <vexil/reductor.hpp>

#include <cmath>

namespace vex {

template <std::floating_point Real>
vector<Real> pagerank(const graph<>& g, std::size_t iterations, double damping,
                      const iteration_callback& progress) {
    if (std::isnan(damping) || damping < 0 || damping > 1)
        throw error("pagerank: the damping must be between 0 and 1");

    const auto n = static_cast<double>(std::max<std::size_t>(g.vertices(), 1));
    const vector<std::uint32_t>& degree = g.out_degrees();
    const Reductor<Real> sum(g.queue_list());

    // Until the end a rank is kept divided among the vertex's edges, so that an edge has one number to read.
    vector<Real> rank(g.queue_list(), g.vertices());
    const auto keep = [&](const auto& whole, std::size_t done) {
        rank = whole / if_else(done < iterations && degree > 0, degree, 1);
    };

    vector<Real> received;
    keep(Real(1 / n), 0);
    for (std::size_t done = 1; done <= iterations; ++done) {
        gather_edges(g, at_source(rank), received);
        const double stranded = sum(if_else(degree == 0, rank, 0));
        keep(Real((1 - damping + damping * stranded) / n) + Real(damping) * received, done);
        if (progress) progress(done);
    }
    return rank;
}

template vector<float> pagerank(const graph<>&, std::size_t, double, const iteration_callback&);
template vector<double> pagerank(const graph<>&, std::size_t, double, const iteration_callback&);

} // namespace vex
