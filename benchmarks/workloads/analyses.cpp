#include "workloads/analyses.hpp"

#include "harness/parallel.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace bench {

namespace {

std::span<const int> row_of(const matrix_shape& shape, std::size_t row) {
    const int* columns = shape.columns.host().data();
    return {columns + shape.offsets.host()[row], columns + shape.offsets.host()[row + 1]};
}

/// `turn(row, column, add)` calls `add(row, column)` for each entry that takes that one's place.
matrix_shape rewired(const matrix_shape& shape, const auto& turn) {
    std::vector<std::vector<int>> rows(shape.rows());
    shape.for_each_entry([&](std::size_t row, std::size_t column) {
        turn(row, column, [&](std::size_t a, std::size_t b) { rows[a].push_back(static_cast<int>(b)); });
    });
    const auto offsets = std::make_shared<std::vector<int>>(1);
    const auto columns = std::make_shared<std::vector<int>>();
    for (std::vector<int>& row : rows) {
        std::ranges::sort(row);
        std::ranges::unique_copy(row, std::back_inserter(*columns));
        offsets->push_back(static_cast<int>(columns->size()));
    }
    return {tabulated<int>(offsets->size(), [=](std::size_t i) { return (*offsets)[i]; }),
            tabulated<int>(columns->size(), [=](std::size_t i) { return (*columns)[i]; })};
}

/// The vertices in the order in which a depth-first search leaves them.
std::vector<int> finishing_order(const matrix_shape& shape) {
    std::vector<int> order, open(shape.rows());
    std::iota(open.begin(), open.end(), 0);
    for (std::vector<bool> is_seen(shape.rows()); !open.empty();) {
        const int v = open.back();
        open.pop_back();
        if (v < 0) order.push_back(~v);
        if (v < 0 || is_seen[v]) continue;
        is_seen[v] = true;
        open.push_back(~v);
        std::ranges::copy(row_of(shape, v), std::back_inserter(open));
    }
    return order;
}

/// Brandes's algorithm, for one source.
void add_dependencies(const matrix_shape& shape, int source, std::vector<double>& scores) {
    std::vector<int> order{source}, levels(shape.rows());
    std::vector<double> paths(shape.rows()), dependency(shape.rows());
    paths[source] = levels[source] = 1;
    for (std::size_t next = 0; next < order.size(); ++next)
        for (const int v = order[next]; const int w : row_of(shape, v)) {
            if (levels[w] == 0) order.push_back(w);
            if (levels[w] == 0) levels[w] = levels[v] + 1;
            if (levels[w] > levels[v]) paths[w] += paths[v];
        }
    for (; order.size() > 1; order.pop_back()) {
        const int v = order.back();
        for (const int w : row_of(shape, v))
            if (levels[w] > levels[v]) dependency[v] += paths[v] / paths[w] * (1 + dependency[w]);
        scores[v] += dependency[v] / 2;
    }
}

} // namespace

matrix_shape both_ways(const matrix_shape& shape) {
    return rewired(shape, [](std::size_t a, std::size_t b, const auto& add) {
        if (a == b) return;
        add(a, b);
        add(b, a);
    });
}

matrix_shape randomly_turned(const matrix_shape& shape) {
    return rewired(shape, [](std::size_t a, std::size_t b, const auto& add) {
        if (random_index(35, a << 32 | b, 2) == 0) std::swap(a, b);
        add(a, b);
    });
}

input<double> shortest_paths::weights() const {
    return {shape.entries(), [this](const host_array<double>& all) {
                shape.for_each_entry([next = all.data()](auto a, auto b) mutable { *next++ = weight(a, b); });
            }};
}

// With weights above 0, only the right distances are each the least that a neighbour offers.
bool shortest_paths::is_right(const host_array<double>& distances) const {
    return distances.size() == shape.rows() && all_indices(shape.rows(), [&](std::size_t v) {
               double least = v == source ? 0 : std::numeric_limits<double>::infinity();
               for (const int w : row_of(shape, v))
                   least = std::min(least, distances[w] + weight(v, w));
               return distances[v] == least;
           });
}

bool core_numbers::is_right(const host_array<std::uint32_t>& numbers) const {
    std::vector<std::size_t> degrees(shape.rows()), gone;
    for (std::size_t v = 0; v < shape.rows(); ++v)
        degrees[v] = row_of(shape, v).size();
    for (std::size_t level = 0, next = 0; gone.size() < shape.rows(); ++level) {
        for (std::size_t v = 0; v < shape.rows(); ++v)
            if (degrees[v] == level) gone.push_back(v);
        for (; next < gone.size(); ++next)
            for (const int w : row_of(shape, gone[next])) {
                if (degrees[w] <= level) continue;
                if (--degrees[w] == level) gone.push_back(w);
            }
    }
    return std::ranges::equal(numbers, degrees);
}

bool betweenness::is_right(const host_array<double>& scores) const {
    std::vector<double> expected(shape.rows());
    for (std::size_t source = 0; source < shape.rows(); ++source)
        add_dependencies(shape, static_cast<int>(source), expected);
    return std::ranges::equal(scores, expected,
                              [](double a, double b) { return std::abs(a - b) <= 1e-9 * b; });
}

bool louvain::is_right(const host_array<std::uint32_t>& labels) const {
    if (labels.size() != shape.rows() || std::ranges::max(labels) >= shape.rows()) return false;
    const double share = 1 / static_cast<double>(shape.entries());
    std::vector<double> strengths(shape.rows());
    std::map<std::pair<std::uint32_t, std::uint32_t>, double> between;
    double within = 0;
    shape.for_each_entry([&](std::size_t a, std::size_t b) {
        strengths[labels[a]] += share;
        (labels[a] == labels[b] ? within : between[{labels[a], labels[b]}]) += share;
    });
    return within > std::inner_product(strengths.begin(), strengths.end(), strengths.begin(), 0.0) &&
           std::ranges::all_of(between, [&](const auto& link) {
               return 2 * (link.second - strengths[link.first.first] * strengths[link.first.second]) <= 1e-3;
           });
}

// Kosaraju's algorithm: backwards from the vertex that was left last, a search finds just its component.
bool strong_components::is_right(const host_array<std::uint32_t>& labels) const {
    if (labels.size() != shape.rows() || std::ranges::max(labels) >= shape.rows()) return false;
    const matrix_shape reversed = rewired(shape, [](auto a, auto b, const auto& add) { add(b, a); });
    std::vector<bool> is_seen(shape.rows()), is_taken(shape.rows());
    for (std::vector<int> order = finishing_order(reversed); !order.empty(); order.pop_back()) {
        const int root = order.back();
        if (is_seen[root]) continue;
        if (is_taken[labels[root]]) return false;
        is_taken[labels[root]] = true;
        for (std::vector<int> open{root}; !open.empty();) {
            const int v = open.back();
            open.pop_back();
            if (is_seen[v]) continue;
            if (labels[v] != labels[root]) return false;
            is_seen[v] = true;
            std::ranges::copy(row_of(shape, v), std::back_inserter(open));
        }
    }
    return true;
}

} // namespace bench
