// Descriptions of types, functions and expressions cost more to make than a small kernel costs to launch.
// Those that a primitive needs in every call are therefore kept.
#pragma once

#include "core/build_cache.hpp"

#include <vexil/detail/immortal.hpp>

#include <type_traits>

namespace vex::detail {

/// What `describe()` returned for these keys, which must determine it. Each place that calls this has a
/// bounded cache of its own.
template <class Describe, class... Keys>
auto remembered(Describe describe, const Keys&... keys) {
    static immortal<build_cache<typename std::invoke_result_t<Describe>::element_type>> known;
    hasher id;
    (id.add(keys), ...);
    return known->get(id.finish(), describe);
}

} // namespace vex::detail
