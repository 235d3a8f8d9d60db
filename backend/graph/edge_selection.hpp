// What an edge_set holds, unless it has every edge.
#pragma once

#include "graph/structure.hpp"

#include <vexil/graph/edge_set.hpp>

#include <vector>

namespace vex::detail {

struct edge_selection {
    /// The chosen edges of a graph_part, as rows like those of its in-edges.
    struct part {
        vector<std::uint64_t> offsets;
        vector<std::uint64_t> numbers; ///< ascending
    };

    std::vector<part> parts; ///< those of other ranks are empty
    layout shape;
};

/// On each device, whether each vertex that it knows is a member.
vector<std::uint8_t> flags_of_known(const vertex_subset& members);

/// Where each own vertex's edges begin among those of the set.
const vector<std::uint64_t>& offsets_by_target(const edge_set& edges, std::size_t part);

/// How many of the edges each device has.
layout layout_of(const edge_set& edges);

} // namespace vex::detail
