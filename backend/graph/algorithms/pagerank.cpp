// The power method. In each iteration a vertex divides its rank among its out-edges, evenly or by weight.
// What the damping holds back, and the rank of vertices without out-edges, *jumps* to all vertices.
#include "graph/algorithms/weights.hpp"

#include <vexil/builtins.hpp>
#include <vexil/graph/algorithms.hpp>
#include <vexil/reductor.hpp>

#include <algorithm>
#include <cmath>

namespace vex {
namespace {

/// The personalisation, scaled to add up to 1.
template <class Real>
vector<Real> jump_shares(const graph<>& g, const vector<Real>& given) {
    if (given.size() != g.vertices())
        throw error(
            detail::formatted("pagerank: {} vertices but a personalisation of {}; the sizes must match",
                              g.vertices(), given.size()));
    if (g.vertices() == 0) return given;
    const Real largest = Reductor<Real, MAX>(g.queue_list())(given);
    if (largest == 0 || Reductor<int, MIN>(g.queue_list())(detail::is_finite_weight(given)) == 0)
        throw error("pagerank: the personalisation must be finite, 0 or more, and not all 0");
    return given / largest / Reductor<Real>(g.queue_list())(given / largest);
}

/// An edge carries `carried(its source's rank / its source's divisor)`. A divisor of 0 makes the rank jump.
template <class Real, class Divisor, class Carried>
vector<Real> iterate_ranks(const graph<>& g, const vector<Divisor>& divisor, const Carried& carried,
                           const pagerank_options<Real>& options) {
    const auto n = static_cast<double>(std::max<std::size_t>(g.vertices(), 1));
    const double damping = options.damping;
    const Reductor<Real> sum(g.queue_list());
    const vector<Real> shares =
        options.personalisation ? jump_shares(g, *options.personalisation) : vector<Real>();

    // Until the end a rank is kept divided, so that an edge has one number of its source to read.
    vector<Real> rank(g.queue_list(), g.vertices());
    std::size_t done = 0;
    bool has_settled = false;
    const auto goes_on = [&] { return !has_settled && done < options.most_iterations(); };
    const auto keep = [&](const auto& whole) {
        if (options.tolerance && done > 0)
            has_settled = sum(fabs(whole - rank * if_else(divisor > 0, divisor, 1))) <= *options.tolerance;
        rank = whole / if_else(goes_on() && divisor > 0, divisor, 1);
    };

    vector<Real> received;
    keep(Real(1 / n));
    while (goes_on()) {
        ++done;
        gather_edges(g, carried(at_source(rank)), received);
        const double jumping = 1 - damping + damping * sum(if_else(divisor == 0, rank, 0));
        if (options.personalisation)
            keep(Real(jumping) * shares + Real(damping) * received);
        else
            keep(Real(jumping / n) + Real(damping) * received);
        if (options.progress) options.progress(done);
    }
    if (options.tolerance && !has_settled)
        throw error(detail::formatted("pagerank: after {} iterations the ranks still change by more than {}",
                                      done, *options.tolerance));
    return rank;
}

/// Each weight is taken relative to the largest that leaves its source, so that no total overflows or
/// vanishes.
template <class Real>
vector<Real> weighted_ranks(const graph<>& g, const vector<Real>& weights,
                            const pagerank_options<Real>& options) {
    detail::require_weights("pagerank", g, weights, detail::is_finite_weight(weights),
                            "finite, and 0 or more");
    vector<Real> relative;
    vector<Real> totals;
    {
        const graph<Real> reversed(g.vertices(), g.targets(), g.sources(), weights);
        vector<Real> largest;
        gather_edges(reversed, reversed.values(), largest, 0, maximum<Real>());
        largest = if_else(largest > 0, largest, 1);
        gather_edges(reversed, reversed.values() / at_target(largest), totals);
        collect_edges(g, weights / at_source(largest), relative);
    }
    return iterate_ranks(g, totals, [&](const auto& share) { return share * relative; }, options);
}

} // namespace

template <std::floating_point Real>
vector<Real> pagerank(const graph<>& g, const pagerank_options<Real>& options) {
    if (std::isnan(options.damping) || options.damping < 0 || options.damping > 1)
        throw error("pagerank: the damping must be between 0 and 1");
    if (options.tolerance && (std::isnan(*options.tolerance) || *options.tolerance <= 0))
        throw error("pagerank: the tolerance must be above 0");
    if (options.weights) return weighted_ranks(g, *options.weights, options);
    return iterate_ranks(g, g.out_degrees(), [](const auto& share) { return share; }, options);
}

// A shared library would hide these, whatever their header says.
template __attribute__((visibility("default"))) vector<float> pagerank(const graph<>&,
                                                                       const pagerank_options<float>&);
template __attribute__((visibility("default"))) vector<double> pagerank(const graph<>&,
                                                                        const pagerank_options<double>&);

} // namespace vex
