#include "harness/suite.hpp"

#include "workloads/distributions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace bench {

namespace {

template <class Key, class T>
void visit_by_key(const std::string& runs, double start_probability, const input<T>& values,
                  const row_visitor& visit) {
    const input<Key> keys = random_runs<Key>(values.size(), start_probability, 6);
    visit("scan_by_key, " + runs, scan_by_key<Key, T>{keys, values});
    visit("reduce_by_key, " + runs, reduce_by_key<Key, T>{keys, values});
}

void visit_exact_sums(std::size_t size, const row_visitor& visit) {
    const input<float> x = gaussian_floats(size, 46);
    visit("exact sum, float", exact_sum<float>{x});
    visit("exact sum, double", exact_sum<double>{gaussian_doubles(size, 47)});

    // The keys are those of the plain rows.
    for (const int mean_run : {4, 1000})
        visit("exact reduce_by_key, mean run " + std::to_string(mean_run),
              exact_reduce_by_key{random_runs<std::uint32_t>(size, 1.0 / mean_run, 6), x});
}

void visit_streams(std::size_t size, const row_visitor& visit) {
    const input<float> x = random_items<float>(size, 1);

    visit("copy, float", copy{x});
    visit("y = x + 2 * z", saxpy{x, random_items<float>(size, 2)});
    visit("sum, float", sum{x});
    visit("min_element, float", min_element{gaussian_floats(size, 39)});

    visit("scan, uint8", scan<std::uint8_t>{random_items<std::uint8_t>(size, 30)});
    visit("scan, uint16", scan<std::uint16_t>{random_items<std::uint16_t>(size, 31)});
    visit("scan, uint32", scan<std::uint32_t>{random_items<std::uint32_t>(size, 3)});
    visit("scan, float", scan<float>{x});
    visit("scan, uint64", scan<std::uint64_t>{random_items<std::uint64_t>(size, 4)});
    visit("scan, double", scan<double>{random_items<double>(size, 5)});
    visit("scan, struct of 8 bytes", scan<affine>{random_affine_maps(size, 32)});
    visit("scan, struct of 16 bytes", scan<matrix2>{random_matrices(size, 33)});

    const input<float> unaligned = x.unaligned();
    visit("unaligned y = x + 2 * z", saxpy{unaligned, random_items<float>(size, 2).unaligned()});
    visit("unaligned sum, float", sum{unaligned});
    visit("unaligned scan, float", scan<float>{unaligned});

    visit_by_key<std::uint32_t>("mean run 4", 1.0 / 4, x, visit);
    visit_by_key<std::uint32_t>("mean run 1000", 1.0 / 1000, x, visit);
    visit_by_key<std::uint32_t>("one run", 0, x, visit);
    visit_by_key<std::int64_t>("int64 and double, mean run 37", 1.0 / 37, random_items<double>(size, 40),
                               visit);
    visit("filter, map and reduce_by_key", pipeline{random_runs<std::uint32_t>(size, 1.0 / 16, 34), x},
          fairness::unfair_to_cub);
    visit_exact_sums(size, visit);
}

void visit_loops(std::size_t size, const row_visitor& visit) {
    const input<double> x = random_items<double>(size, 37);
    const input<double> z = random_items<double>(size, 38);
    visit("y = x + 2 * z, double", axpy{{x, z}});
    visit("sum(x * z), double", dot_product{{x, z}});
    visit("y = sin(x) * exp(-z), double", damped_wave{{x, z}});
}

void visit_host(std::size_t size, const row_visitor& visit) {
    const input<float> x = random_items<float>(size, 35);
    visit("upload", upload{x});
    visit("download", download{x});

    // Beyond this size the host would wait for the device.
    constexpr std::size_t most_launched_items = 1 << 16;
    if (size <= most_launched_items)
        visit("100 launches, queued", launches{{x, random_items<float>(size, 36)}});
}

void visit_sorts(std::size_t size, const row_visitor& visit) {
    const input<std::uint32_t> uniform = random_items<std::uint32_t>(size, 7);
    const input<std::uint32_t> zipf = zipf_keys<std::uint32_t>(size, 8);
    const input<std::uint32_t> indices = ascending_indices<std::uint32_t>(size);

    using sort_uint32 = sort_keys<std::uint32_t>;
    visit("sort, uint32, uniform", sort_uint32{uniform});
    visit("sort, uint32, sorted", sort_uint32{sorted_keys(size, 9)}, fairness::unfair);
    visit("sort, uint32, all equal", sort_uint32{few_keys(size, 1, 10)}, fairness::unfair);
    visit("sort, uint32, 16 distinct", sort_uint32{few_keys(size, 16, 11)}, fairness::unfair);
    visit("sort, uint32, Zipf", sort_uint32{zipf});
    visit("sort, float, random bits", sort_keys<float>{random_float_bits(size, 12)});

    using sort_uint64 = sort_keys<std::uint64_t>;
    visit("sort, uint64, uniform", sort_uint64{random_items<std::uint64_t>(size, 13)});
    visit("sort, uint64, under 2^20", sort_uint64{random_below<std::uint64_t>(size, 1U << 20U, 14)},
          fairness::unfair);

    visit("sort, uint32 pairs, uniform", sort_uint32_pairs{uniform, indices});
    visit("sort, uint32 pairs, Zipf", sort_uint32_pairs{zipf, indices});
    visit("sort, float pairs, Gaussian",
          sort_pairs<float, std::uint32_t>{gaussian_floats(size, 41), indices});
    const auto visit_wide_pairs = [&](const std::string& name, const input<std::uint64_t>& keys) {
        visit("sort, uint64 pairs, " + name,
              sort_pairs<std::uint64_t, std::uint64_t>{keys, ascending_indices<std::uint64_t>(size)});
    };
    visit_wide_pairs("uniform", random_items<std::uint64_t>(size, 42));
    visit_wide_pairs("Zipf", zipf_keys<std::uint64_t>(size, 43));
    visit("sort, user comparator", sort_by_comparator{uniform});

    visit("top_k, least 1000", top_k{uniform, std::min<std::size_t>(size, 1000)});
    visit("segmented_sort, length 32", segmented_sort{uniform, even_segments(size, 32)});
    visit("segmented_sort, length 4096", segmented_sort{uniform, even_segments(size, 4096)});
    visit("segmented_sort, power law", segmented_sort{uniform, power_law_segments(size, 32, 15)});
}

void visit_blocks(std::size_t size, const row_visitor& visit) {
    visit("copy_if, half", copy_if{random_items<std::uint32_t>(size, 16)});
    visit("stable_partition, half", stable_partition{random_items<std::uint32_t>(size, 44)});
    visit("unique, mean run 4", unique{random_runs<std::uint32_t>(size, 1.0 / 4, 45)});
    visit("merge, uint32", merge{sorted_keys(size / 2, 17), sorted_keys(size / 2, 18)});

    const std::size_t needles = std::max<std::size_t>(size / 16, 1);
    visit("lower_bound, a needle per 16",
          lower_bound{sorted_keys(size, 19), random_below<std::uint32_t>(needles, sorted_keys_span, 20)});

    visit("histogram, bytes, uniform", histogram{random_items<std::uint8_t>(size, 21)});
    visit("histogram, bytes, all equal", histogram{random_below<std::uint8_t>(size, 1, 22)});

    const auto visit_equal_segments = [&](std::size_t named_length) {
        const std::size_t length = std::min(named_length, size);
        const std::size_t items = size - size % length;
        visit("segmented_reduce, length " + std::to_string(named_length),
              segmented_reduce{random_items<float>(items, 23), even_segments(items, length), length});
    };
    visit_equal_segments(32);
    visit_equal_segments(4096);

    // Given offsets, CUB spends a block of threads on each segment, however short or long.
    const input<float> x = random_items<float>(size, 23);
    visit("segmented_reduce, power law", segmented_reduce{x, power_law_segments(size, 32, 24)},
          fairness::unfair_to_cub);

    const auto visit_groups = [&](const std::string& groups, std::size_t limit) {
        visit("reduce_by_group, " + groups,
              reduce_by_group{random_below<std::uint32_t>(size, limit, 25), x, limit},
              fairness::unfair_to_cub);
    };
    visit_groups("16 groups", 16);
    visit_groups("4096 groups", 4096);
    visit_groups("2^20 groups", 1U << 20U);
}

template <class T>
void visit_product(const std::string& name, const matrix_shape& shape, const row_visitor& visit) {
    // Entries are small, so that even the longest row has an exact sum.
    const auto entry = [](std::size_t i) { return static_cast<int>(random_index(26, i, 5)) - 2; };
    visit(name,
          sparse_product<T>{shape, tabulated<T>(shape.entries(), entry), random_items<T>(shape.rows(), 27)});
}

void visit_numerics(std::size_t size, const row_visitor& visit) {
    // These three move the same number of bytes, so their times give the shares of copy bandwidth.
    const input<float> x = random_items<float>(size, 28);
    const std::size_t two_thirds = 12 * std::max<std::size_t>(size / 18, 1); // in whole float4s per component
    visit("copy, for the next two rows", copy{x});
    visit("multivector, 3 components",
          multivector_saxpy{{random_items<float>(two_thirds, 28), random_items<float>(two_thirds, 29)}});
    visit("stencil, width 5", stencil{x});

    // At 2^28 items, these are a cube of 256^3 points and a graph of scale 22.
    const auto visit_matrix = [&](const std::string& name, const matrix_shape& shape) {
        visit_product<float>("sparse product, " + name + ", float", shape, visit);
        visit_product<double>("sparse product, " + name + ", double", shape, visit);
    };
    visit_matrix("Poisson", poisson_shape(std::max<std::size_t>(size / 16, 1)));
    visit_matrix("R-MAT", rmat_shape(std::max<std::size_t>(size / 64, 1)));
}

template <class T>
void visit_rank_iteration(const std::string& name, const matrix_shape& shape, const row_visitor& visit) {
    const auto one = [](std::size_t) { return 1; };
    visit(name,
          rank_iteration<T>{{shape, tabulated<T>(shape.entries(), one), random_items<T>(shape.rows(), 27)}});
}

// At 2^28 items, these are an R-MAT graph of scale 22 and a grid of 4096 x 4096.
void visit_graphs(std::size_t size, const row_visitor& visit) {
    const matrix_shape rmat = rmat_shape(std::max<std::size_t>(size / 64, 1));
    visit_rank_iteration<float>("PageRank, one iteration, float", rmat, visit);
    visit_rank_iteration<double>("PageRank, one iteration, double", rmat, visit);
    visit("PageRank, 20 iterations", pagerank{{rmat}});
    visit("components", components{{rmat}});
    visit("BFS, R-MAT", bfs{{rmat}, random_sources(rmat, 11)});

    const matrix_shape grid = grid_shape(std::max<std::size_t>(size / 16, 1));
    visit("BFS, grid", bfs{{grid}, {0}});
}

// At 2^24 items, most rows have an R-MAT graph of scale 18 or a grid of 1024 x 1024. Louvain's method and
// betweenness get smaller graphs, on which the peers take seconds.
void visit_analyses(std::size_t size, const row_visitor& visit) {
    if (size < std::size_t{1} << 20 || size > std::size_t{1} << 26) return;
    const auto visit_shape = [&](const std::string& name, const auto& shape_of, std::size_t vertices) {
        const matrix_shape shape = shape_of(vertices);
        const matrix_shape undirected = both_ways(shape);
        visit("shortest paths, " + name, shortest_paths{{{undirected}}, random_sources(undirected, 1)[0]});
        visit("strong components, " + name, strong_components{{randomly_turned(shape)}});
        visit("cores, " + name, core_numbers{{{undirected}}});
        visit("Louvain, " + name, louvain{{{both_ways(shape_of(size / 256))}}});
        visit("betweenness, " + name,
              betweenness{{{both_ways(shape_of(static_cast<std::size_t>(std::sqrt(size))))}}});
    };
    visit_shape("R-MAT", rmat_shape, size / 64);
    visit_shape("grid", grid_shape, size / 16);
    visit("weak components, grid", components{{grid_shape(size / 16)}});
}

struct row_family {
    std::string_view name;
    void (*visit_rows)(std::size_t size, const row_visitor& visit);
};

constexpr std::array families{row_family{"streams", visit_streams},   row_family{"sorts", visit_sorts},
                              row_family{"blocks", visit_blocks},     row_family{"loops", visit_loops},
                              row_family{"numerics", visit_numerics}, row_family{"graphs", visit_graphs},
                              row_family{"analyses", visit_analyses}, row_family{"host", visit_host}};

} // namespace

std::vector<std::string> family_names() {
    std::vector<std::string> names(families.size());
    std::ranges::transform(families, names.begin(), &row_family::name);
    return names;
}

void for_each_row(const std::string& family, std::size_t size, const row_visitor::function& visit) {
    for (const row_family& known : families)
        if (known.name == family) known.visit_rows(size, row_visitor(visit));
}

} // namespace bench
