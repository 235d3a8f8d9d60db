// The one place that reads the compile flag.
#pragma once

#include <vexil/compiled/describe/device_traits.hpp>

#if !defined(VEXCL_BACKEND_OPENCL) && !defined(VEXCL_BACKEND_CUDA) && !defined(VEXCL_BACKEND_JIT)
#define VEXCL_BACKEND_OPENCL
#endif

namespace vex::backend {

/// OpenCL, CUDA or the CPU. A program that links several may pass any of them to a Context at run time.
class driver;

const driver& opencl(); ///< in Vexil::OpenCL
const driver& cuda();   ///< in Vexil::CUDA
const driver& cpu();    ///< in Vexil::CPU

// The inline namespaces let files built with different flags share a program.
#ifdef VEXCL_BACKEND_OPENCL
inline namespace flag_opencl {
/// The `api` that the compile flag has chosen.
inline constexpr detail::dialect default_dialect = detail::dialect::opencl;
/// The backend that it has chosen.
inline const driver& default_driver() {
    return opencl();
}
} // namespace flag_opencl
#elif defined(VEXCL_BACKEND_CUDA)
inline namespace flag_cuda {
inline constexpr detail::dialect default_dialect = detail::dialect::cuda;
inline const driver& default_driver() {
    return cuda();
}
} // namespace flag_cuda
#else
inline namespace flag_cpu {
inline constexpr detail::dialect default_dialect = detail::dialect::cpu;
inline const driver& default_driver() {
    return cpu();
}
} // namespace flag_cpu
#endif

} // namespace vex::backend
