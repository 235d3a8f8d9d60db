#pragma once

#include "launch/bound_recipe.hpp"

#include <vexil/compiled/algorithms/order.hpp>

#include <cstddef>

namespace vex::detail {

/// Sorted keys in the range's partition, with the type of the needles.
struct haystack {
    const term& keys;
    std::size_t size;
    callable order;
};

/// For each needle of the range, stores `earlier` plus its bound in the haystack to `positions`.
void search(const work_range& where, const haystack& sorted, bound_kind kind, const term& needles,
            const term& earlier, const term& positions);

} // namespace vex::detail
