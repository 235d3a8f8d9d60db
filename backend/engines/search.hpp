#pragma once

#include "engines/fragment.hpp"

#include <vexil/detail/bound_kind.hpp>

#include <cstddef>

namespace vex::detail {

/// Sorted keys in the site's partition, with the type of the needles.
struct haystack {
    const term& keys;
    std::size_t size;
    const function_ref& order;
};

/// For each needle of the site, stores `earlier` plus its bound in the haystack to `positions`.
void search(const site& where, const haystack& sorted, bound_kind kind, const term& needles,
            const term& earlier, const term& positions);

} // namespace vex::detail
