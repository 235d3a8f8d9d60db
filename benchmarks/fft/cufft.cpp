#include "fft/peers.hpp"

#include <vexil/cuda.hpp>

#include <cufft.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace bench {
namespace {

void check_cufft(cufftResult status) {
    if (status != CUFFT_SUCCESS) throw std::runtime_error("cuFFT gave the error " + std::to_string(status));
}

/// Has a function of cuFFT's take the two buffers, whatever types it wants.
template <class From, class To, class... Sign>
std::function<void()> executing(cufftResult (*execute)(cufftHandle, From*, To*, Sign...),
                                const vex::backend::command_queue& queue, const peer_transform& work,
                                cufftType type, Sign... sign) {
    const auto [signal, spectrum] = work.distances();
    std::vector<int> lengths = work.lengths;
    cufftHandle handle = 0;
    check_cufft(cufftPlanMany(&handle, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1, signal,
                              nullptr, 1, spectrum, type, work.batch));
    const std::shared_ptr<void> owner(nullptr, [handle](void*) { cufftDestroy(handle); });
    check_cufft(cufftSetStream(handle, queue.raw<vex::backend::api::cuda>()));
    From* const from = vex::device_vector<From>(work.from).raw_ptr();
    To* const to = vex::device_vector<To>(work.to).raw_ptr();
    return [owner, execute, handle, from, to, sign...] { check_cufft(execute(handle, from, to, sign...)); };
}

} // namespace

std::function<void()> plan_cufft(const vex::backend::command_queue& queue, const peer_transform& work) {
    if (work.direction == peer_direction::from_reals)
        return work.is_double ? executing(cufftExecD2Z, queue, work, CUFFT_D2Z)
                              : executing(cufftExecR2C, queue, work, CUFFT_R2C);
    const int sign = work.direction == peer_direction::inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    return work.is_double ? executing(cufftExecZ2Z, queue, work, CUFFT_Z2Z, sign)
                          : executing(cufftExecC2C, queue, work, CUFFT_C2C, sign);
}

} // namespace bench
