// What the generator and the engines know about a device.
#pragma once

#include <cstddef>
#include <string>

namespace vex::detail {

enum class dialect { opencl, cuda, cpu };

/// Which of the budgets in launch/budgets/ suit a device.
enum class gpu_family { unmeasured, nvidia };

struct device_traits {
    dialect language = dialect::opencl;
    std::string name;
    std::string vendor;
    std::string platform;
    std::string extensions;
    std::string software; ///< driver and compiler versions; binaries are kept only while it stays the same
    std::string identity; ///< tells apart the devices of one machine, equal models included

    // A simulator may claim to be of every type.
    bool is_cpu = false;
    bool is_gpu = false;
    bool is_accelerator = false;

    bool has_doubles = false;
    bool has_wide_atomics = false;         ///< on 64-bit words
    bool blocks_make_progress = false;     ///< a block that has started goes on while others wait for it
    bool understates_block_limits = false; ///< kernels run in larger blocks than the driver reports for them
    gpu_family family = gpu_family::unmeasured;
    int opencl_version = 0;     ///< major * 10 + minor; 0 on CUDA
    int compute_capability = 0; ///< major * 10 + minor on NVIDIA GPUs, through either API; otherwise 0

    std::size_t compute_units = 1;
    std::size_t max_threads = 1; ///< per block
    std::size_t shared_bytes = 0;
    std::size_t sized_shared_bytes = 0; ///< if more than that, what a block may ask for at launch
    std::size_t parameter_bytes = 0;
    std::size_t cache_bytes = 0;
    std::size_t memory_bytes = 0;
    std::size_t max_buffer_bytes = 0;

    /// Kernels run on the host's own cores and memory.
    bool is_host() const { return is_cpu && !is_gpu; }

    /// Inline PTX with warp shuffles and device-scope memory accesses compiles.
    bool has_ptx() const { return compute_capability >= 70; }
};

} // namespace vex::detail
