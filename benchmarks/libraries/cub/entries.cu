#include "libraries/cub/entries.cuh"
#include "libraries/libraries.hpp"

#include <cub/version.cuh>

#include <string>

namespace bench {

library cub_library() {
    const std::string version = std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) +
                                "." + std::to_string(CUB_SUBMINOR_VERSION);
    return make_library(
        "CUB",
        version +
            "; storage allocated beforehand; sums and counts stay on the device; "
            "radix sorts use a DoubleBuffer and all bits; top_k and reduce_by_group sort everything first",
        cub_entries{});
}

} // namespace bench
