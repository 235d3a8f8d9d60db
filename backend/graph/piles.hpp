// The two orders in which one device can relax its edges.
#pragma once

#include "graph/structure.hpp"
#include "launch/bound_recipe.hpp"

namespace vex::detail {

struct relaxing_walk {
    const graph_part& part;
    bound_recipe offering; ///< what kernels/parts/make_offer.cl needs, but for the lengths
    term values;           ///< of the vertices that the device knows
    term lengths;          ///< of its out-edges
    type_ref length_type;  ///< as which they are read
};

/// Whether an edge expression is the same for all edges.
bool is_uniform(const term& lengths);

/// Throws if there have been more steps than a path without a cycle has edges.
void require_no_cycle(std::size_t steps, std::size_t vertices);

/// Bellman and Ford's method: every vertex that falls joins the next frontier.
void relax_all_at_once(const relaxing_walk& work, const vector<vertex_id>& start);

/// Vertices with low values go first.
void relax_nearest_first(const relaxing_walk& work, const vector<vertex_id>& start);

} // namespace vex::detail
