// The choice of device at run time.
//
// $VEXIL_TEST_BACKEND is `cpu`, `opencl` or `cuda`, and $VEXIL_TEST_DEVICE is `cpu` or `gpu`. By default any
// device of the first backend serves, among those that Filter::Env accepts. Having none is a failure.
#pragma once

#include <vexil/backend/select.hpp>
#include <vexil/filter.hpp>

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace test {

inline std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

inline const vex::backend::driver& driver() {
    const std::string name = variable("VEXIL_TEST_BACKEND");
#ifdef VEXIL_TEST_CPU
    if (name.empty() || name == "cpu") return vex::backend::cpu();
#endif
#ifdef VEXIL_TEST_OPENCL
    if (name.empty() || name == "opencl") return vex::backend::opencl();
#endif
#ifdef VEXIL_TEST_CUDA
    if (name.empty() || name == "cuda") return vex::backend::cuda();
#endif
    throw std::runtime_error("VEXIL_TEST_BACKEND is " + name + ", which this build does not have");
}

inline vex::Filter::General wanted_devices() {
    const std::string type = variable("VEXIL_TEST_DEVICE");
    if (type.empty()) return vex::Filter::Env;
    if (type == "cpu") return vex::Filter::CPU && vex::Filter::Env;
    if (type == "gpu") return vex::Filter::GPU && vex::Filter::Env;
    throw std::runtime_error("VEXIL_TEST_DEVICE is " + type + ", but must be cpu or gpu");
}

} // namespace test
