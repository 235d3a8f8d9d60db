// Loops as an expert writes them. This file is built with -ffast-math, which lets the compiler call libmvec
// and reorder sums.
#include "libraries/libraries.hpp"

#include <cmath>

namespace bench {

namespace {

enum class cores { one, all };

template <cores Cores>
struct entries {
    template <class Work, class T, class Formula>
    static contender tabulating(const Work& work, const input<T>& first, const input<T>& second,
                                Formula formula) {
        const host_array<T> y(first.size());
        const auto call = [=, x = first.host(), z = second.host()] {
            const std::size_t size = y.size();
            const T* const xs = x.data();
            const T* const zs = z.data();
            T* const ys = y.data();
            if constexpr (Cores == cores::one) {
#pragma omp simd
                for (std::size_t i = 0; i < size; ++i)
                    ys[i] = formula(xs[i], zs[i]);
            } else {
#pragma omp parallel for simd default(none) firstprivate(size, xs, zs, ys, formula)
                for (std::size_t i = 0; i < size; ++i)
                    ys[i] = formula(xs[i], zs[i]);
            }
        };
        return make_contender(work, call, y);
    }

    template <class Work, class T, class Formula>
    static contender adding(const Work& work, const input<T>& first, const input<T>& second,
                            Formula formula) {
        const host_array<T> result(1);
        const auto call = [=, x = first.host(), z = second.host()] {
            const std::size_t size = x.size();
            const T* const xs = x.data();
            const T* const zs = z.data();
            T total = 0;
            if constexpr (Cores == cores::one) {
#pragma omp simd reduction(+ : total)
                for (std::size_t i = 0; i < size; ++i)
                    total += formula(xs[i], zs[i]);
            } else {
#pragma omp parallel for simd default(none) firstprivate(size, xs, zs, formula) reduction(+ : total)
                for (std::size_t i = 0; i < size; ++i)
                    total += formula(xs[i], zs[i]);
            }
            result[0] = total;
        };
        return make_contender(work, call, result);
    }

    contender operator()(const copy& work) const {
        return tabulating(work, work.x, work.x, [](float x, float) { return x; });
    }
    contender operator()(const saxpy& work) const {
        return tabulating(work, work.x, work.z, [](float x, float z) { return x + 2 * z; });
    }
    contender operator()(const axpy& work) const {
        return tabulating(work, work.x, work.z, [](double x, double z) { return x + 2 * z; });
    }
    contender operator()(const damped_wave& work) const {
        return tabulating(work, work.x, work.z,
                          [](double x, double z) { return std::sin(x) * std::exp(-z); });
    }
    contender operator()(const sum& work) const {
        return adding(work, work.x, work.x, [](float x, float) { return x; });
    }
    contender operator()(const dot_product& work) const {
        return adding(work, work.x, work.z, [](double x, double z) { return x * z; });
    }
};

} // namespace

library vector_loop_library() {
    return make_library("Vector loop", "a loop with vector maths, on one core", entries<cores::one>{});
}

library openmp_library() {
    return make_library("OpenMP", "the same loop, on all cores", entries<cores::all>{});
}

} // namespace bench
