#include "workloads/graphs.hpp"

#include "harness/parallel.hpp"
#include "workloads/distributions.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

namespace bench {

namespace {

template <class T>
bool are_ranks(const matrix_shape& shape, std::size_t iterations, const host_array<T>& ranks,
               double tolerance) {
    const std::size_t n = shape.rows();
    const int* offsets = shape.offsets.host().data();
    const int* sources = shape.columns.host().data();
    std::vector<int> degrees(n);
    shape.for_each_entry([&](std::size_t, std::size_t source) { ++degrees[source]; });

    const double even_share = 1 / static_cast<double>(n);
    host_array<double> expected(n), next(n);
    std::ranges::fill(expected, even_share);
    for (; iterations > 0; --iterations, std::swap(expected, next)) {
        double stranded = 0;
        for (std::size_t v = 0; v < n; ++v)
            stranded += degrees[v] == 0 ? expected[v] : 0;
        next.tabulate([&](std::size_t v) {
            double total = stranded * even_share;
            for (int k = offsets[v]; k < offsets[v + 1]; ++k)
                total += expected[sources[k]] / degrees[sources[k]];
            return (1 - pagerank::damping) * even_share + pagerank::damping * total;
        });
    }
    return ranks.size() == n &&
           all_indices(n, [&](std::size_t v) { return std::abs(ranks[v] / expected[v] - 1) <= tolerance; });
}

} // namespace

// Levels are right if one source has 0, no edge skips a level, and every other vertex has a parent.
bool bfs::is_right(const host_array<std::uint32_t>& levels) const {
    const int* offsets = shape.offsets.host().data();
    const int* columns = shape.columns.host().data();
    const auto is_start = [&](std::uint32_t v) { return levels[v] == 0; };
    if (levels.size() != shape.rows() || std::ranges::count(levels, 0U) != 1) return false;

    std::vector<std::atomic<bool>> has_parent(levels.size());
    const auto edges_fit = [&](std::size_t row) {
        return std::all_of(columns + offsets[row], columns + offsets[row + 1], [&](std::size_t column) {
            const auto [near, far] =
                std::minmax({row, column}, [&](auto a, auto b) { return levels[a] < levels[b]; });
            if (levels[far] == levels[near]) return true;
            if (!has_parent[far]) has_parent[far] = true;
            return levels[far] == levels[near] + 1;
        });
    };
    return std::ranges::any_of(sources, is_start) && all_indices(levels.size(), edges_fit) &&
           all_indices(levels.size(), [&](std::size_t v) {
               return has_parent[v] || levels[v] == 0 || levels[v] == unreached;
           });
}

std::vector<std::uint32_t> random_sources(const matrix_shape& shape, std::size_t count) {
    const int* offsets = shape.offsets.host().data();
    std::vector<std::uint32_t> sources;
    for (std::size_t draw = 0; sources.size() < count; ++draw) {
        const auto v = static_cast<std::uint32_t>(random_index(33, draw, shape.rows()));
        if (offsets[v + 1] > offsets[v]) sources.push_back(v);
    }
    return sources;
}

bool components::is_right(const host_array<std::uint32_t>& labels) const {
    std::vector<std::size_t> parent(shape.rows());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](std::size_t v) {
        while (parent[v] != v)
            v = parent[v] = parent[parent[v]];
        return v;
    };
    shape.for_each_entry([&](std::size_t a, std::size_t b) {
        const auto [low, high] = std::minmax({root(a), root(b)});
        parent[high] = low;
    });

    if (labels.size() != parent.size()) return false;
    std::vector<std::size_t> first_with_label(labels.size(), labels.size());
    for (std::size_t v = 0; v < labels.size(); ++v) {
        if (labels[v] >= labels.size()) return false;
        first_with_label[labels[v]] = std::min(first_with_label[labels[v]], v);
        if (first_with_label[labels[v]] != root(v)) return false;
    }
    return true;
}

bool pagerank::is_right(const host_array<double>& ranks) const {
    return are_ranks(shape, iterations, ranks, 1e-4);
}

template <class T>
bool rank_iteration<T>::is_right(const host_array<T>& ranks) const {
    return are_ranks(this->shape, 1, ranks, 1e-5);
}

template struct rank_iteration<float>;
template struct rank_iteration<double>;

} // namespace bench
