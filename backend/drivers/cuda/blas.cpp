#include "drivers/cuda/blas.hpp"

#ifdef VEXIL_HAS_CUBLAS

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <cublas_v2.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <atomic>
#include <cstdlib>
#include <optional>

namespace vex::detail::cuda {
namespace {

/// The header overloads the name, so its type cannot be asked for.
using batched_gemm = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                                    const void*, const void*, cudaDataType, int, long long, const void*,
                                    cudaDataType, int, long long, const void*, void*, cudaDataType, int,
                                    long long, int, cublasComputeType_t, cublasGemmAlgo_t);

struct cublas_functions {
    decltype(&cublasCreate_v2) create;
    decltype(&cublasDestroy_v2) destroy;
    decltype(&cublasSetStream_v2) set_stream;
    decltype(&cublasSetWorkspace_v2) set_workspace;
    batched_gemm* gemm;
};

/// The loader may not know the toolkit's folder, but NVRTC has come from there.
void* open_cublas() {
    const std::string name = formatted("libcublas.so.{}", CUBLAS_VER_MAJOR);
    if (void* library = dlopen(name.c_str(), RTLD_NOW)) return library;
    Dl_info nvrtc{};
    if (dladdr(reinterpret_cast<void*>(&nvrtcVersion), &nvrtc) == 0) return nullptr;
    const std::string_view path = nvrtc.dli_fname;
    return dlopen(formatted("{}{}", path.substr(0, path.rfind('/') + 1), name).c_str(), RTLD_NOW);
}

std::optional<cublas_functions> load_cublas() {
    void* const library = open_cublas();
    const auto find = [&]<class Function>(Function& function, const char* symbol) {
        function = reinterpret_cast<Function>(dlsym(library, symbol));
        return function != nullptr;
    };
    cublas_functions found{};
    if (library != nullptr && find(found.create, "cublasCreate_v2") &&
        find(found.destroy, "cublasDestroy_v2") && find(found.set_stream, "cublasSetStream_v2") &&
        find(found.set_workspace, "cublasSetWorkspace_v2") && find(found.gemm, "cublasGemmStridedBatchedEx"))
        return found;
    return std::nullopt;
}

/// Null if it is not installed.
const cublas_functions* cublas() {
    static const std::optional<cublas_functions> loaded = load_cublas();
    return loaded ? &*loaded : nullptr;
}

/// cuBLAS ends itself at exit, before the statics that are older than it. Their handles must then be left.
std::atomic<bool>& cublas_has_ended() {
    static std::atomic<bool> has_ended = std::atexit([] { cublas_has_ended() = true; }) != 0;
    return has_ended;
}

struct cublas_types {
    cudaDataType factor;
    cudaDataType result;
    cublasComputeType_t computed;
};

// Pedantic arithmetic rules out TF32 and emulation, whatever the environment asks for.
cublas_types cublas_types_of(driver::number_format format) {
    using enum driver::number_format;
    switch (format) {
    case float16: return {CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F};
    case bfloat16: return {CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F};
    case float32: return {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_PEDANTIC};
    case float64: return {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F};
    case complex64: return {CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F_PEDANTIC};
    default: return {CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F};
    }
}

} // namespace

class blas::session {
public:
    explicit session(const context_ref& context) : workspace_(context, api().cuMemFree) {}
    session(const session&) = delete;
    session& operator=(const session&) = delete;

    ~session() {
        if (handle_ == nullptr || cublas_has_ended()) return;
        workspace_.context()->attempt([&] {
            cublas()->destroy(handle_);
            return CUDA_SUCCESS;
        });
    }

    // A workspace of the stream's own is what makes cuBLAS repeat its results.
    void open(CUstream stream) {
        constexpr std::size_t workspace_bytes = std::size_t{32} << 20; // NVIDIA's advice for Hopper
        workspace_.context()->call("cuMemAlloc", api().cuMemAlloc, workspace_.receiver(), workspace_bytes);
        call("cublasCreate", cublas()->create, &handle_);
        cublas_has_ended();
        call("cublasSetStream", cublas()->set_stream, handle_, stream);
        call("cublasSetWorkspace", cublas()->set_workspace, handle_, from_handle<void*>(workspace_.get()),
             workspace_bytes);
    }

    // cuBLAS takes matrices by columns, so it computes the transpose: the right factor's times the left's.
    void multiply(const driver::matrix_product& product) {
        const auto& [format, batches, rows, inner, columns, left, right, result] = product;
        const cublas_types types = cublas_types_of(format);
        static constexpr std::array<float, 2> float_one{1, 0};
        static constexpr std::array<double, 2> double_one{1, 0};
        static constexpr std::array<double, 2> zero{};
        const void* const one =
            types.computed == CUBLAS_COMPUTE_64F ? static_cast<const void*>(&double_one) : &float_one;

        const auto count = [](std::size_t number) { return static_cast<int>(number); };
        const auto way = [](const auto& of) { return of.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
        const auto first = [](const auto& of) {
            return from_handle<void*>(address_of(*of.buffer) + of.offset);
        };
        const auto step = [](const auto& of) { return static_cast<long long>(of.batch_stride); };
        call("cublasGemmStridedBatchedEx", cublas()->gemm, handle_, way(right), way(left), count(columns),
             count(rows), count(inner), one, first(right), types.factor, count(right.pitch), step(right),
             first(left), types.factor, count(left.pitch), step(left), &zero, first(result), types.result,
             count(result.pitch), step(result), count(batches), types.computed, CUBLAS_GEMM_DEFAULT);
    }

private:
    template <class Function, class... Arguments>
    void call(const char* name, Function function, Arguments... arguments) const {
        cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
        workspace_.context()->call(name, [&] {
            status = function(arguments...);
            return CUDA_SUCCESS;
        });
        if (status == CUBLAS_STATUS_ALLOC_FAILED) check(CUDA_ERROR_OUT_OF_MEMORY, name);
        if (status != CUBLAS_STATUS_SUCCESS)
            throw backend::error(formatted("{} failed with status {}; set VEXIL_BLAS=0 to do without cuBLAS",
                                           name, static_cast<int>(status)),
                                 status);
    }

    owned<CUdeviceptr> workspace_;
    cublasHandle_t handle_ = nullptr;
};

bool blas::prepare(const context_ref& context, CUstream stream) {
    const std::scoped_lock lock(mutex_);
    if (!session_ && cublas() != nullptr) {
        auto opened = std::make_shared<session>(context);
        opened->open(stream);
        session_ = std::move(opened);
    }
    return session_ != nullptr;
}

void blas::multiply(const driver::matrix_product& product) {
    const std::scoped_lock lock(mutex_);
    session_->multiply(product);
}

} // namespace vex::detail::cuda

#else

bool vex::detail::cuda::blas::prepare(const context_ref&, CUstream) {
    return false;
}

void vex::detail::cuda::blas::multiply(const driver::matrix_product&) {}

#endif
