#pragma once

#include "primitives/halo.hpp"
#include "sparse/partition_format.hpp"

#include <vector>

namespace vex::detail {

struct sparse_matrix {
    type_ref entry;
    layout rows;                           ///< as the product is partitioned
    layout columns;                        ///< as the vector is
    std::vector<partition_format> parts{}; ///< those of other ranks are empty
    bool has_split_rows = false;
    halo copies{};
};

} // namespace vex::detail
