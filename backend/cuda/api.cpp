#include "cuda/api.hpp"

#include "core/concat.hpp"

#include <vexil/error.hpp>

#include <dlfcn.h>

namespace vex::detail::cuda {
namespace {

template <class Function>
void look_up(void* library, const char* symbol, Function& function) {
    function = reinterpret_cast<Function>(dlsym(library, symbol));
    if (function == nullptr)
        throw backend::error(concat("CUDA: the NVIDIA driver has no ", symbol, "; install a newer one"));
}

functions load() {
    void* library = dlopen("libcuda.so.1", RTLD_NOW);
    if (library == nullptr)
        throw backend::error(concat("CUDA: no NVIDIA driver was found (", dlerror(),
                                    "). Install the driver, or link Vexil::OpenCL to run on other devices"));

    functions loaded{};
#define VEXIL_QUOTE(symbol) #symbol
#define VEXIL_LOAD(name) look_up(library, VEXIL_QUOTE(name), loaded.name);
    VEXIL_CUDA_FUNCTIONS(VEXIL_LOAD)
#undef VEXIL_LOAD
#undef VEXIL_QUOTE
    loaded.parameter_info =
        reinterpret_cast<decltype(loaded.parameter_info)>(dlsym(library, "cuFuncGetParamInfo"));
    return loaded;
}

} // namespace

const functions& api() {
    static const functions loaded = load();
    return loaded;
}

void check(CUresult status, const char* call) {
    if (status == CUDA_SUCCESS) return;
    const char* name = nullptr;
    const char* meaning = nullptr;
    api().cuGetErrorName(status, &name);
    api().cuGetErrorString(status, &meaning);
    const std::string message =
        concat("CUDA: ", call, " gave ", name != nullptr ? name : "an error", " (", static_cast<int>(status),
               "): ", meaning != nullptr ? meaning : "check the NVIDIA driver");
    if (status == CUDA_ERROR_OUT_OF_MEMORY) throw backend::out_of_memory(message, status);
    throw backend::error(message, status);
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
    if (holds_primary_) api_.cuDevicePrimaryCtxRelease(device_);
}

CUcontext held_context::retain_primary() {
    CUcontext primary = nullptr;
    check(api_.cuDevicePrimaryCtxRetain(&primary, device_), "cuDevicePrimaryCtxRetain");
    holds_primary_ = true;
    return primary;
}

} // namespace vex::detail::cuda
