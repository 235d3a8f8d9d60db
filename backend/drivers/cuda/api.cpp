#include "drivers/cuda/api.hpp"

#include "base/text.hpp"
#include "drivers/cuda/diagnosis.hpp"

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/error.hpp>

#include <dlfcn.h>

namespace vex::detail::cuda {
namespace {

template <class Function>
void look_up(void* library, const char* symbol, Function& function) {
    function = reinterpret_cast<Function>(dlsym(library, symbol));
    if (function == nullptr)
        throw backend::error(formatted("CUDA: the NVIDIA driver has no {}; install a newer one", symbol));
}

functions load() {
    void* library = dlopen("libcuda.so.1", RTLD_NOW);
    if (library == nullptr)
        throw backend::error(formatted("CUDA: no NVIDIA driver was found ({}). Install the driver, or link "
                                       "Vexil::OpenCL to run on other devices",
                                       dlerror()));

    watch_for_forks();
    functions loaded{};
#define VEXIL_QUOTE(symbol) #symbol
#define VEXIL_LOAD(name) look_up(library, VEXIL_QUOTE(name), loaded.name);
    VEXIL_CUDA_FUNCTIONS(VEXIL_LOAD)
    loaded.parameter_info =
        reinterpret_cast<decltype(loaded.parameter_info)>(dlsym(library, "cuFuncGetParamInfo"));
    if (!loaded.has_newer_functions()) return loaded;
    VEXIL_NEWER_CUDA_FUNCTIONS(VEXIL_LOAD)
#undef VEXIL_LOAD
#undef VEXIL_QUOTE
    return loaded;
}

std::shared_mutex& capture_mutex() {
    static immortal<std::shared_mutex> mutex;
    return *mutex;
}

} // namespace

const functions& api() {
    static const functions loaded = load();
    return loaded;
}

void check(CUresult status, const char* call) {
    if (status == CUDA_SUCCESS) return;
    require_unforked();
    const char* name = nullptr;
    const char* meaning = nullptr;
    if (api().cuGetErrorName(status, &name) != CUDA_SUCCESS) name = "an error";
    if (api().cuGetErrorString(status, &meaning) != CUDA_SUCCESS) meaning = "check the NVIDIA driver";
    throw_failure(call, status, name, meaning);
}

held_context::held_context(CUdevice device) : api_(api()), device_(device) {
    handle_ = retain_primary();
}

held_context::held_context(CUdevice device, CUcontext lent) : api_(api()), device_(device), handle_(lent) {
    unsigned flags = 0;
    int is_active = 0;
    check(api_.cuDevicePrimaryCtxGetState(device, &flags, &is_active), "cuDevicePrimaryCtxGetState");
    if (is_active != 0) retain_primary();
}

held_context::~held_context() {
    if (holds_primary_ && !is_forked()) api_.cuDevicePrimaryCtxRelease(device_);
}

CUresult held_context::synchronize() const noexcept {
    if (is_forked()) return CUDA_ERROR_NOT_INITIALIZED;
    const std::shared_lock no_capture(capture_mutex());
    return attempt(api_.cuCtxSynchronize);
}

std::unique_lock<std::shared_mutex> held_context::lock_for_capture() {
    return std::unique_lock(capture_mutex());
}

CUcontext held_context::retain_primary() {
    require_unforked();
    CUcontext primary = nullptr;
    check(api_.cuDevicePrimaryCtxRetain(&primary, device_), "cuDevicePrimaryCtxRetain");
    holds_primary_ = true;
    return primary;
}

} // namespace vex::detail::cuda
