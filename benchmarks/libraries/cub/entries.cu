#include "libraries/cub/entries.cuh"
#include "libraries/libraries.hpp"

#include <string>

namespace bench {

library cub_library() {
    const std::string version = std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) +
                                "." + std::to_string(CUB_SUBMINOR_VERSION);
    return make_library(
        "CUB",
        version +
            "; storage allocated beforehand; sums and counts go where Vexil's do; radix sorts use all bits; "
            "top_k sorts what DeviceTopK selects; stable_partition turns its second part round; "
            "the exact sum is its gpu_to_gpu one, which repeats but need not be the nearest real",
        cub_entries{});
}

} // namespace bench
