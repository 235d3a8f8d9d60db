// The CUDA Driver API, loaded at run time so that programs start where there is no driver.
#pragma once

#include "base/threads.hpp"

#include <cuda.h>

#include <cstddef>
#include <mutex>
#include <shared_mutex>

// cuda.h makes these names macros for versioned symbols, which are the ones that get declared and looked up.
// clang-format off
#define VEXIL_CUDA_FUNCTIONS(X) \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString) \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem) \
    X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuCtxPushCurrent) X(cuCtxPopCurrent) \
    X(cuCtxSynchronize) X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) \
    X(cuFuncGetAttribute) X(cuLaunchKernel) X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) \
    X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize) \
    X(cuMemAlloc) X(cuMemFree) X(cuMemAllocHost) X(cuMemFreeHost) X(cuMemsetD8Async) \
    X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync) X(cuMemcpyDtoDAsync) X(cuStreamWaitEvent) \
    X(cuDevicePrimaryCtxGetState) X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxGetDevice) X(cuStreamGetCtx) \
    X(cuPointerGetAttributes) X(cuMemAllocManaged) X(cuDeviceCanAccessPeer) X(cuCtxEnablePeerAccess) \
    X(cuMemcpyPeerAsync) X(cuStreamBeginCapture) X(cuStreamEndCapture) X(cuGraphCreate) X(cuGraphDestroy) \
    X(cuGraphInstantiateWithFlags) X(cuGraphExecDestroy) X(cuGraphUpload) X(cuGraphLaunch) \
    X(cuFuncSetAttribute)

// Dependent launches and loops in graphs. These are null with an older driver.
#define VEXIL_CUDA_HAS_12_4 (CUDA_VERSION >= 12040)
#if VEXIL_CUDA_HAS_12_4
#define VEXIL_NEWER_CUDA_FUNCTIONS(X) \
    X(cuLaunchKernelEx) X(cuStreamBeginCaptureToGraph) X(cuStreamGetCaptureInfo_v3) X(cuGraphAddNode_v2) \
    X(cuGraphConditionalHandleCreate)
#else
#define VEXIL_NEWER_CUDA_FUNCTIONS(X)
#endif
// clang-format on

namespace vex::detail::cuda {

struct functions {
#define VEXIL_DECLARE(name) decltype(&::name) name; // NOLINT(bugprone-macro-parentheses)
    VEXIL_CUDA_FUNCTIONS(VEXIL_DECLARE)
    VEXIL_NEWER_CUDA_FUNCTIONS(VEXIL_DECLARE)
#undef VEXIL_DECLARE

    /// cuFuncGetParamInfo; null before CUDA 12.4.
    CUresult (*parameter_info)(CUfunction, std::size_t, std::size_t*, std::size_t*);

    bool has_newer_functions() const { return VEXIL_CUDA_HAS_12_4 && parameter_info != nullptr; }
};

/// Throws a backend::error that says what to install if the driver is missing.
const functions& api();

/// Throws a backend::error, or out_of_memory, unless `status` is CUDA_SUCCESS.
void check(CUresult status, const char* call);

/// Makes a driver call with a context current, then restores the caller's.
template <class Function, class... Arguments>
CUresult attempt_in(CUcontext context, Function function, Arguments... arguments) {
    if (is_forked()) return CUDA_ERROR_NOT_INITIALIZED;
    const functions& driver = api();
    if (CUcontext current = nullptr; driver.cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == context)
        return function(arguments...);
    if (const CUresult status = driver.cuCtxPushCurrent(context); status != CUDA_SUCCESS) return status;
    const CUresult status = function(arguments...);
    driver.cuCtxPopCurrent(&context);
    return status;
}

class held_context {
public:
    /// The device's primary context, which code that uses the runtime API shares.
    explicit held_context(CUdevice device);

    /// The caller's context. Only a primary one can be kept alive.
    held_context(CUdevice device, CUcontext lent);

    held_context(const held_context&) = delete;
    held_context& operator=(const held_context&) = delete;
    ~held_context();

    CUcontext get() const { return handle_; }
    CUdevice device() const { return device_; }

    template <class Function, class... Arguments>
    CUresult attempt(Function function, Arguments... arguments) const noexcept {
        return attempt_in(handle_, function, arguments...);
    }

    template <class Function, class... Arguments>
    void call(const char* name, Function function, Arguments... arguments) const {
        check(attempt(function, arguments...), name);
    }

    /// Waits for all its streams. That would spoil a capture, so it first waits for those too.
    CUresult synchronize() const noexcept;

    /// Keeps synchronize() out, in any context, for as long as the result lives.
    static std::unique_lock<std::shared_mutex> lock_for_capture();

private:
    CUcontext retain_primary();

    const functions& api_;
    CUdevice device_;
    CUcontext handle_ = nullptr;
    bool holds_primary_ = false;
};

} // namespace vex::detail::cuda
