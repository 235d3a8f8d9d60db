// Breadth-first search that changes direction (Beamer, Asanovic and Patterson, 2012). While the frontier is
// small, its edges claim their targets. Once it is large, most of those are claimed already, and it is less
// work for each unreached vertex to look for one reached neighbour.
#include <vexil/graph/traversal.hpp>

#include "graph/frontier_walk.hpp"
#include "graph/partitions.hpp"

#include <vexil/graph/frontier.hpp>
#include <vexil/views/permutation.hpp>

namespace vex {

namespace detail {
namespace {

bound_recipe with_levels(const vector<std::uint32_t>& levels) {
    bound_recipe code;
    code.reader("levels", type_of<std::uint32_t*>(), lower(raw_pointer(levels)));
    return code;
}

void walk_levels(const graph_part& part, const vector<vertex_id>& start, vector<std::uint32_t>& levels) {
    permutation(unchecked(start))(levels) = 0U;
    frontier_walk walk("traverse", part);
    walk.start_from(start);
    const bound_recipe claiming = with_levels(levels).include("parts/push_level.cl");

    while (walk.edges() > 0) {
        const std::size_t explored = std::min(walk.earlier_edges() + walk.edges(), part.edges());
        const std::size_t most_edges = most_edges_to_push(levels.size(), part.edges() - explored);
        if (walk.edges() <= most_edges) {
            walk.push(claiming, most_edges);
        } else {
            const vector<std::uint8_t> reached =
                permutation(unchecked(part.vertex_of_slot))(levels) != unreached;
            walk.pull(
                with_levels(levels).reader("reached", type_of<std::uint8_t>(), lower(as_node(reached))));
        }
    }
}

} // namespace
} // namespace detail

vector<std::uint32_t> traverse(const vertex_subset& start) {
    const detail::graph_structure& whole = *start.parent().structure();
    auto levels = detail::laid_out<std::uint32_t>(whole.vertices);
    levels = unreached;
    if (start.ids().size() == 0) return levels;

    if (whole.parts.size() == 1) {
        detail::walk_levels(whole.parts.front(), start.ids(), levels);
    } else {
        // Steps in lockstep would make the devices wait for each other at every level.
        vertex_map(start, 0U, levels);
        relax(start, 1U, levels);
    }
    return levels;
}

} // namespace vex
