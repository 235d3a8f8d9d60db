// Chooses a device at run time, among all the backends that the program links.
#pragma once

#include <vexil/context.hpp>
#include <vexil/error.hpp>

#include <string>
#include <vector>

/// Prefers a GPU to any other device, and the native backends to OpenCL. $OCL_DEVICE and its kin narrow the
/// choice.
inline vex::Context best_device() {
    const std::vector<const vex::backend::driver*> drivers{
#ifdef VEXCL_BACKEND_CUDA
        &vex::backend::cuda(),
#endif
#ifdef VEXCL_BACKEND_JIT
        &vex::backend::cpu(),
#endif
#ifdef VEXCL_BACKEND_OPENCL
        &vex::backend::opencl(),
#endif
    };

    std::string missing_driver;
    for (const vex::Filter::Flag kind : {vex::Filter::GPU, vex::Filter::Any}) {
        for (const vex::backend::driver* driver : drivers) {
            try {
                vex::Context found(*driver, vex::Filter::Env && kind && vex::Filter::Count(1));
                if (!found.empty()) return found;
            } catch (const vex::backend::error& failure) {
                missing_driver = std::string("\n") + failure.what();
            }
        }
    }
    throw vex::error("no device found. Install a GPU's driver or a C++ compiler, or check the OCL_* "
                     "environment variables." +
                     missing_driver);
}
