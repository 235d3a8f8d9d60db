// The check of weights, which shortest paths and PageRank share.
#pragma once

#include "base/text.hpp"

#include <vexil/compaction.hpp>
#include <vexil/graph/graph.hpp>
#include <vexil/reductor.hpp>

namespace vex::detail {

/// Throws unless each edge has a weight that `is_usable`. `rule` says the same in words.
template <class T, class Condition>
void require_weights(const char* algorithm, const graph<>& g, const vector<T>& weights,
                     const Condition& is_usable, const char* rule) {
    if (weights.size() != g.edges())
        throw error(formatted("{}: {} edges but {} weights; the sizes must match", algorithm, g.edges(),
                              weights.size()));
    if (Reductor<int, MIN>(g.queue_list())(is_usable) != 0) return;
    const std::size_t edge = vex::min_element(is_usable);
    throw error(formatted("{}: the edge from {} to {} has the weight {}; weights must be {}", algorithm,
                          vertex_id(g.sources()[edge]), vertex_id(g.targets()[edge]), T(weights[edge]),
                          rule));
}

} // namespace vex::detail
