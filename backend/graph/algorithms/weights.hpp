// The check of weights, which the algorithms share.
#pragma once

#include "base/text.hpp"
#include "graph/edge_order.hpp"

#include <vexil/compaction.hpp>
#include <vexil/graph/graph.hpp>
#include <vexil/reductor.hpp>

#include <limits>

namespace vex::detail {

template <class Real>
auto is_finite_weight(const vector<Real>& weights) {
    return weights >= 0 && weights <= std::numeric_limits<Real>::max();
}

/// Throws unless each edge has a weight that `is_usable`. `rule` says the same in words.
template <class T, class Condition>
void require_weights(const char* algorithm, const graph<>& g, const vector<T>& weights,
                     const Condition& is_usable, const char* rule) {
    require_edge_order(algorithm, g, lower(as_node(weights)));
    if (Reductor<int, MIN>(g.queue_list())(is_usable) != 0) return;
    const std::size_t edge = vex::min_element(is_usable);
    throw error(formatted("{}: the edge from {} to {} has the weight {}; weights must be {}", algorithm,
                          vertex_id(g.sources()[edge]), vertex_id(g.targets()[edge]), T(weights[edge]),
                          rule));
}

} // namespace vex::detail
