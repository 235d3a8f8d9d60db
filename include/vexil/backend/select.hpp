// The one place that reads the compile flag.
#pragma once

#include <vexil/detail/device_traits.hpp>

#if !defined(VEXCL_BACKEND_OPENCL) && !defined(VEXCL_BACKEND_CUDA)
#define VEXCL_BACKEND_OPENCL
#endif

namespace vex::backend {

/// OpenCL or CUDA. A program that links both may pass either to a Context at run time.
class driver;

const driver& opencl(); ///< in Vexil::OpenCL
const driver& cuda();   ///< in Vexil::CUDA

// The inline namespaces let files built with different flags share a program.
#ifdef VEXCL_BACKEND_OPENCL
inline namespace flag_opencl {
inline constexpr detail::dialect default_dialect = detail::dialect::opencl;
inline const driver& default_driver() {
    return opencl();
}
} // namespace flag_opencl
#else
inline namespace flag_cuda {
inline constexpr detail::dialect default_dialect = detail::dialect::cuda;
inline const driver& default_driver() {
    return cuda();
}
} // namespace flag_cuda
#endif

} // namespace vex::backend
