// The work that libraries are timed on: each kind names its inputs and recognises its right result.
// To add one, list it in `workload`, give it rows in suite.cpp, and an overload in each library that has it.
#pragma once

#include "workloads/analyses.hpp"
#include "workloads/blocks.hpp"
#include "workloads/exact_sums.hpp"
#include "workloads/graphs.hpp"
#include "workloads/host.hpp"
#include "workloads/loops.hpp"
#include "workloads/numerics.hpp"
#include "workloads/sorts.hpp"
#include "workloads/streams.hpp"

#include <cstdint>
#include <variant>

namespace bench {

using workload = std::variant<
    copy, saxpy, sum, min_element, scan<std::uint8_t>, scan<std::uint16_t>, scan<std::uint32_t>, scan<float>,
    scan<std::uint64_t>, scan<double>, scan<affine>, scan<matrix2>, scan_by_key<std::uint32_t, float>,
    scan_by_key<std::int64_t, double>, reduce_by_key<std::uint32_t, float>,
    reduce_by_key<std::int64_t, double>, pipeline, axpy, dot_product, damped_wave, upload, download, launches,
    sort_keys<std::uint32_t>, sort_keys<float>, sort_keys<std::uint64_t>, sort_uint32_pairs,
    sort_pairs<float, std::uint32_t>, sort_pairs<std::uint64_t, std::uint64_t>, sort_by_comparator, top_k,
    segmented_sort, copy_if, stable_partition, unique, merge, lower_bound, histogram, segmented_reduce,
    reduce_by_group, sparse_product<float>, sparse_product<double>, multivector_saxpy, stencil, bfs,
    components, pagerank, rank_iteration<float>, rank_iteration<double>, shortest_paths, core_numbers,
    strong_components, betweenness, louvain, exact_sum<float>, exact_sum<double>, exact_reduce_by_key>;

} // namespace bench
