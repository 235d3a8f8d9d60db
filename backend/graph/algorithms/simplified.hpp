// For the algorithms to which loops and repeated edges do not count.
#pragma once

#include <vexil/graph/graph.hpp>

namespace vex::detail {

/// The same edges without loops and repeats: the graph itself, if it was made so. Both directions of an
/// undirected edge stay, but a new graph does not know them for a pair.
inline graph<> simplified(const graph<>& g) {
    if (g.options().simple) return g;
    return {g.vertices(), g.sources(), g.targets(), {.simple = true}};
}

/// The same, as an undirected graph.
inline graph<> simplified_both_ways(const graph<>& g) {
    if (g.options().simple && g.options().undirected) return g;
    return {g.vertices(), g.sources(), g.targets(), {.undirected = true, .simple = true}};
}

} // namespace vex::detail
