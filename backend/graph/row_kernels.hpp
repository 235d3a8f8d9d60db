// For kernels that read the rows of a graph on one device as they please.
#pragma once

#include "graph/structure.hpp"
#include "launch/bound_recipe.hpp"

#include <vexil/views/permutation.hpp>

namespace vex::detail {

/// Whether a few fast threads see all of the graph, so that a method made for those beats one for many.
inline bool is_on_one_cpu(const graph<>& g) {
    return g.queue_list().size() == 1 && schedule_of(g.queue_list().front()) == schedule::chunks;
}

/// Gives `load_out_offset`, `load_out_end`, `load_in_offset` and `load_in_end`. Ends are vertices.
inline bound_recipe reading_rows(const graph<>& g) {
    const graph_part& part = g.structure()->parts.front();
    const term targets = lower(as_node(part.out.ends));
    const term sources = lower(permutation(unchecked(part.in.ends))(part.vertex_of_slot));
    bound_recipe code;
    code.reader("out_offset", type_of<std::uint64_t>(), lower(as_node(part.out.offsets)))
        .reader("out_end", type_of<vertex_id>(), targets)
        .reader("in_offset", type_of<std::uint64_t>(), lower(as_node(part.in.offsets)))
        .reader("in_end", type_of<vertex_id>(), g.options().undirected ? targets : sources);
    return code;
}

} // namespace vex::detail
