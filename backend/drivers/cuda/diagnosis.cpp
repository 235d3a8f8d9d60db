#include "drivers/cuda/diagnosis.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <cuda.h>

#include <algorithm>

namespace vex::detail::cuda {
namespace {

std::string release_name(int version) {
    return formatted("{}.{}", version / 1000, version % 1000 / 10);
}

/// After one of these, the driver fails every call until the process ends.
constexpr int sticky_statuses[] = {CUDA_ERROR_ECC_UNCORRECTABLE,
                                   CUDA_ERROR_NVLINK_UNCORRECTABLE,
                                   CUDA_ERROR_ILLEGAL_ADDRESS,
                                   CUDA_ERROR_LAUNCH_TIMEOUT,
                                   CUDA_ERROR_ASSERT,
                                   CUDA_ERROR_HARDWARE_STACK_ERROR,
                                   CUDA_ERROR_ILLEGAL_INSTRUCTION,
                                   CUDA_ERROR_MISALIGNED_ADDRESS,
                                   CUDA_ERROR_INVALID_ADDRESS_SPACE,
                                   CUDA_ERROR_INVALID_PC,
                                   CUDA_ERROR_LAUNCH_FAILED,
                                   CUDA_ERROR_EXTERNAL_DEVICE};

} // namespace

std::string obstacle_to(const device_traits& device, int driver_version, const compiler_traits& compiler) {
    if (device.compute_capability < compiler.architectures.front())
        return formatted("{} is sm_{}, which is too old for NVRTC {}; use an older CUDA toolkit, or OpenCL",
                         device.name, device.compute_capability, release_name(compiler.version));

    // Any driver of the same major release loads a cubin. A GPU that NVRTC does not know gets PTX.
    const bool gets_cubins = std::ranges::binary_search(compiler.architectures, device.compute_capability);
    const int needed = gets_cubins ? compiler.version / 1000 * 1000 : compiler.version;
    if (driver_version >= needed) return {};
    return formatted(
        "the driver of {} is for CUDA {}, and code from NVRTC {} needs one for {}; install a newer "
        "driver, or use an older CUDA toolkit, or OpenCL",
        device.name, release_name(driver_version), release_name(compiler.version), release_name(needed));
}

void throw_failure(const char* call, int status, const char* name, const char* meaning) {
    std::string message = formatted("CUDA: {} gave {} ({}): {}", call, name, status, meaning);
    if (status == CUDA_ERROR_OUT_OF_MEMORY) throw backend::out_of_memory(message, status);
    if (std::ranges::count(sticky_statuses, status) > 0)
        message += ". The cause may be any earlier kernel. CUDA cannot recover from this: the process must "
                   "restart before it can use the GPU again";
    throw backend::error(message, status);
}

} // namespace vex::detail::cuda
