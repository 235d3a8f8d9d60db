#pragma once

#include "sparse/halo.hpp"
#include "sparse/partition_format.hpp"

#include <vector>

namespace vex::detail {

struct sparse_matrix {
    type_ref entry;
    layout rows;    ///< as the product is partitioned
    layout columns; ///< as the vector is
    std::vector<partition_format> parts{};
    halo copies{};
};

} // namespace vex::detail
