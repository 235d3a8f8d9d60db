// The work of graph programs. An entry of a shape is an edge from its column to its row. Building the graph
// is not timed, and each call makes its result anew.
#pragma once

#include "harness/host_array.hpp"
#include "workloads/matrices.hpp"
#include "workloads/numerics.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

struct graph_work {
    const matrix_shape& shape;

    std::size_t input_bytes() const { return shape.offsets.bytes() + shape.columns.bytes(); }
};

/// On the undirected graph. Calls take the sources in turn.
struct bfs : graph_work {
    static constexpr std::uint32_t unreached = ~std::uint32_t{0};

    std::vector<std::uint32_t> sources;

    bool is_right(const host_array<std::uint32_t>& levels) const;
};

/// Vertices that have edges, picked at random.
std::vector<std::uint32_t> random_sources(const matrix_shape& shape, std::size_t count);

/// On the undirected graph. Labels may be any numbers below that of the vertices.
struct components : graph_work {
    bool is_right(const host_array<std::uint32_t>& labels) const;
};

/// On an R-MAT graph, this many iterations agree with a library that runs to convergence.
struct pagerank : graph_work {
    static constexpr std::size_t iterations = 20;
    static constexpr double damping = 0.85;

    bool is_right(const host_array<double>& ranks) const;
};

/// One whole iteration of PageRank. Libraries without graphs do only the product.
template <class T>
struct rank_iteration : sparse_product<T> {
    bool is_right(const host_array<T>& ranks) const;
};

} // namespace bench
