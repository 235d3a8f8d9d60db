// Weighted paths, cores, strong components, betweenness and communities. As in graphs.hpp, an entry of
// a shape is an edge from its column to its row, and building the graph is not timed.
#pragma once

#include "workloads/distributions.hpp"
#include "workloads/graphs.hpp"

#include <algorithm>
#include <cstdint>

namespace bench {

/// Each edge in both directions, once, and no loops.
matrix_shape both_ways(const matrix_shape& shape);

/// Each edge in one direction, picked at random.
matrix_shape randomly_turned(const matrix_shape& shape);

/// The shape is from `both_ways`, and stands for an undirected graph.
struct undirected_work : graph_work {
    /// Calls `visit(a, b)` once for each edge.
    void for_each_edge(auto visit) const {
        shape.for_each_entry([&](std::size_t row, std::size_t column) {
            if (column < row) visit(column, row);
        });
    }
};

struct shortest_paths : undirected_work {
    std::uint32_t source;

    /// From 1 to 255.
    static double weight(std::uint64_t a, std::uint64_t b) {
        return static_cast<double>(random_index(34, std::min(a, b) << 32 | std::max(a, b), 255) + 1);
    }

    /// One for each entry.
    input<double> weights() const;

    bool is_right(const host_array<double>& distances) const;
};

struct core_numbers : undirected_work {
    bool is_right(const host_array<std::uint32_t>& numbers) const;
};

/// From every source, and not normalised.
struct betweenness : undirected_work {
    bool is_right(const host_array<double>& scores) const;
};

/// Labels may be any numbers below that of the vertices. No one answer is right, so the modularity must be
/// above 0, and joining two communities must not add more than 0.001 to it.
struct louvain : undirected_work {
    bool is_right(const host_array<std::uint32_t>& labels) const;
};

/// Labels may be any numbers below that of the vertices.
struct strong_components : graph_work {
    bool is_right(const host_array<std::uint32_t>& labels) const;
};

} // namespace bench
