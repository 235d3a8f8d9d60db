#include "fft/peers.hpp"

#include <fftw3.h>
#include <omp.h>

#include <memory>

namespace bench {
namespace {

/// The CPU backend maps a buffer by giving its address.
template <class Real>
Real* host_address(const vex::backend::command_queue& queue, const vex::detail::buffer& items) {
    return static_cast<Real*>(items.map_bytes(queue, vex::detail::map_access::read_write).first);
}

} // namespace

// FFTW's two precisions differ only in their prefix.
#define PLAN_WITH(fftw, Real)                                                                           \
    fftw##_init_threads();                                                                              \
    fftw##_plan_with_nthreads(omp_get_max_threads());                                                   \
    Real* const from = host_address<Real>(queue, work.from);                                            \
    Real* const to = host_address<Real>(queue, work.to);                                                \
    auto* const from_pairs = reinterpret_cast<fftw##_complex*>(from);                                   \
    auto* const to_pairs = reinterpret_cast<fftw##_complex*>(to);                                       \
    const std::shared_ptr<fftw##_plan_s> plan(                                                          \
        work.direction == peer_direction::from_reals                                                    \
            ? fftw##_plan_many_dft_r2c(axes, lengths, work.batch, from, nullptr, 1, signal, to_pairs,   \
                                       nullptr, 1, spectrum, effort)                                    \
            : fftw##_plan_many_dft(axes, lengths, work.batch, from_pairs, nullptr, 1, signal, to_pairs, \
                                   nullptr, 1, signal, sign, effort),                                   \
        fftw##_destroy_plan);                                                                           \
    return [plan] { fftw##_execute(plan.get()); }

std::function<void()> plan_fftw(const vex::backend::command_queue& queue, const peer_transform& work,
                                bool is_measured) {
    const auto [signal, spectrum] = work.distances();
    const int axes = static_cast<int>(work.lengths.size());
    const int* const lengths = work.lengths.data();
    const int sign = work.direction == peer_direction::inverse ? FFTW_BACKWARD : FFTW_FORWARD;
    const unsigned effort = is_measured ? FFTW_MEASURE : FFTW_ESTIMATE;
    if (work.is_double) {
        PLAN_WITH(fftw, double);
    }
    PLAN_WITH(fftwf, float);
}

} // namespace bench
