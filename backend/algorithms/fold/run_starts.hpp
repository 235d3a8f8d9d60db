// Where runs of adjacent equal keys start, across partitions too.
#pragma once

#include "launch/bound_recipe.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vex::detail {

class run_starts {
public:
    /// With several partitions it fetches their last keys.
    run_starts(const term& keys, const layout& shape);

    /// What kernels/parts/run_keys.cl needs. It refers to this object. `equal` is null for `==`.
    bound_recipe code(const term& keys, const callable& equal) const;

    /// All of that but the equality: the keys, and the one before each partition.
    bound_recipe readers(const term& keys) const;

private:
    std::vector<std::uint32_t> follows_keys_; ///< by partition: whether any item comes before it
    vector_storage keys_before_;              ///< in each such partition: the key of that item
};

} // namespace vex::detail
