// OpenBLAS's own threads would compete with ours, and their number would change how it rounds. So the result
// is cut into patches, by its shape and the machine's cores alone, and our workers have it do one patch each.
#include "drivers/cpu/blas.hpp"

#ifdef VEXIL_HAS_OPENBLAS

#include "base/environment.hpp"
#include "base/sizes.hpp"
#include "drivers/cpu/objects.hpp"
#include "drivers/cpu/workers.hpp"

#include <cblas.h>
#include <dlfcn.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <complex>
#include <mutex>
#include <optional>

namespace vex::detail::cpu {
namespace {

struct openblas_functions {
    decltype(&cblas_sgemm) sgemm;
    decltype(&cblas_dgemm) dgemm;
    decltype(&cblas_cgemm) cgemm;
    decltype(&cblas_zgemm) zgemm;
    decltype(&openblas_get_num_threads) get_threads;
    decltype(&openblas_set_num_threads) set_threads;
    decltype(&openblas_get_parallel) threading;
    decltype(&openblas_get_corename) core_name;
};

/// On a processor that is newer than itself, it takes kernels for narrower vectors. Ours are then about twice
/// as fast on reals.
bool knows_processor([[maybe_unused]] const openblas_functions& library) {
#ifdef __x86_64__
    const std::string_view core = library.core_name();
    return core != "Prescott" && !(__builtin_cpu_supports("avx512f") && (core == "Haswell" || core == "Zen"));
#else
    return true;
#endif
}

// A build without threads has no locks either, so our workers could not share it.
std::optional<openblas_functions> load_openblas() {
    void* const library = dlopen("libopenblas.so.0", RTLD_NOW);
    const auto find = [&]<class Function>(Function& function, const char* symbol) {
        function = reinterpret_cast<Function>(dlsym(library, symbol));
        return function != nullptr;
    };
    openblas_functions found{};
    if (library != nullptr && find(found.sgemm, "cblas_sgemm") && find(found.dgemm, "cblas_dgemm") &&
        find(found.cgemm, "cblas_cgemm") && find(found.zgemm, "cblas_zgemm") &&
        find(found.get_threads, "openblas_get_num_threads") &&
        find(found.set_threads, "openblas_set_num_threads") &&
        find(found.threading, "openblas_get_parallel") && find(found.core_name, "openblas_get_corename") &&
        found.threading() != OPENBLAS_SEQUENTIAL)
        return found;
    return std::nullopt;
}

/// Null if it is not installed.
const openblas_functions* openblas() {
    static const std::optional<openblas_functions> loaded = load_openblas();
    return loaded ? &*loaded : nullptr;
}

/// While it lives, OpenBLAS works in the thread that calls it. The program may use it too, so its setting
/// comes back; and so does OpenMP's, which one build of it sets as well.
class without_blas_threads {
public:
    without_blas_threads() {
        openblas()->set_threads(1);
        omp_set_num_threads(workers_);
    }
    without_blas_threads(const without_blas_threads&) = delete;
    without_blas_threads& operator=(const without_blas_threads&) = delete;
    ~without_blas_threads() {
        openblas()->set_threads(threads_);
        omp_set_num_threads(workers_);
    }

private:
    static inline std::mutex mutex_;
    std::scoped_lock<std::mutex> turn_{mutex_};
    int threads_ = openblas()->get_threads();
    int workers_ = omp_get_max_threads();
};

/// How many patches lie down and across each result.
struct patch_grid {
    std::size_t down = 1;
    std::size_t across = 1;
};

// Each patch copies its rows of the left factor and its columns of the right, so squarer ones copy less.
patch_grid patches_of(const driver::matrix_product& product) {
    constexpr std::size_t least_steps = std::size_t{1} << 20; // fewer are not worth another thread
    static const auto cores = static_cast<std::size_t>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L));
    const std::size_t worthwhile = product.rows * product.columns / divide_up(least_steps, product.inner);
    const std::size_t count = std::clamp<std::size_t>(worthwhile, 1, divide_up(cores, product.batches));

    patch_grid best{count, 1};
    const auto copied = [&](patch_grid grid) {
        return product.rows * grid.across + product.columns * grid.down;
    };
    for (std::size_t across = 2; across <= count; ++across)
        if (const patch_grid grid{count / across, across}; count % across == 0 && copied(grid) < copied(best))
            best = grid;
    return best;
}

template <class T>
T* address_in(const driver::stored_matrices& of, std::size_t batch, std::size_t row, std::size_t column) {
    return reinterpret_cast<T*>(bytes_of(*of.buffer) + of.offset) + batch * of.batch_stride +
           (of.is_transposed ? column * of.pitch + row : row * of.pitch + column);
}

/// `one` and `zero` are numbers or their addresses, as `gemm` takes them.
template <class T, class Gemm, class Scale>
void multiply_patches(const driver::matrix_product& product, Gemm gemm, Scale one, Scale zero) {
    const patch_grid grid = patches_of(product);
    const auto count = [](std::size_t number) { return static_cast<blasint>(number); };
    const auto way = [](const auto& of) { return of.is_transposed ? CblasTrans : CblasNoTrans; };
    const auto multiply_patch = [&](std::size_t batch, std::size_t down, std::size_t across) {
        const std::size_t row = product.rows * down / grid.down;
        const std::size_t column = product.columns * across / grid.across;
        gemm(CblasRowMajor, way(product.left), way(product.right),
             count(product.rows * (down + 1) / grid.down - row),
             count(product.columns * (across + 1) / grid.across - column), count(product.inner), one,
             address_in<T>(product.left, batch, row, 0), count(product.left.pitch),
             address_in<T>(product.right, batch, 0, column), count(product.right.pitch), zero,
             address_in<T>(product.result, batch, row, column), count(product.result.pitch));
    };

    const without_blas_threads alone;
    share_out(product.batches * grid.down * grid.across,
              [&](std::size_t begin, std::size_t end, std::size_t) {
                  for (std::size_t patch = begin; patch < end; ++patch)
                      multiply_patch(patch / grid.across / grid.down, patch / grid.across % grid.down,
                                     patch % grid.across);
              });
}

template <class Part, class Gemm>
void multiply_complex_patches(const driver::matrix_product& product, Gemm gemm) {
    const std::complex<Part> one = 1;
    const std::complex<Part> zero = 0;
    multiply_patches<std::complex<Part>>(product, gemm, &one, &zero);
}

} // namespace

bool blas_multiplies(driver::number_format format) {
    using enum driver::number_format;
    if (format == float16 || format == bfloat16 || openblas() == nullptr) return false;
    return format == complex64 || format == complex128 || knows_processor(*openblas()) ||
           environment_number("VEXIL_BLAS") == 1;
}

void multiply_by_blas(const driver::matrix_product& product) {
    using enum driver::number_format;
    switch (product.format) {
    case float32: return multiply_patches<float>(product, openblas()->sgemm, 1.0F, 0.0F);
    case float64: return multiply_patches<double>(product, openblas()->dgemm, 1.0, 0.0);
    case complex64: return multiply_complex_patches<float>(product, openblas()->cgemm);
    default: return multiply_complex_patches<double>(product, openblas()->zgemm);
    }
}

} // namespace vex::detail::cpu

#else

bool vex::detail::cpu::blas_multiplies(driver::number_format) {
    return false;
}

void vex::detail::cpu::multiply_by_blas(const driver::matrix_product&) {}

#endif
