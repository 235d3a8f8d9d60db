#include "algorithms/fft/fft_tuning.hpp"

#include "launch/tuning.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

// Measured on an H200, at 2^26 items.
constexpr fft_limits nvidia_float_ffts{8192, 1024, {32, 20, 32, 2048}, {16, 16, 48, 1024}, 4096, 128, 64,
                                       64,   32};
constexpr fft_limits nvidia_double_ffts{8192, 1024, {16, 20, 64, 2048}, {16, 16, 96, 1024}, 4096, 128, 64,
                                        64,   32};

constexpr fft_limits safe_ffts{4096, 512, {8, 16, 32, 1024}, {8, 16, 48, 1024}, 2048, 64, 16, 0, 0};

// Measured on AMD EPYC cores, at 2^22 items.
constexpr fft_limits chunk_ffts{8192, 2048, {8}, {8}};

std::size_t host_vector_bytes() {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512f") ? 64 : __builtin_cpu_supports("avx") ? 32 : 16;
#else
    return 16;
#endif
}

} // namespace

void fft_limits::hash(hasher& id) const {
    id.add(longest_row).add(longest_column);
    for (const fft_effort& effort : {one_way, round_trip})
        id.add(effort.largest_radix)
            .add(effort.thread_numbers)
            .add(effort.spare_registers)
            .add(effort.least_numbers);
    id.add(usual_numbers).add(column_bytes).add(whole_row_kib);
    id.add(composed_span).add(real_bytes).add(shared_bytes).add(most_threads).add(lanes);
}

fft_limits fft_limits_for(const backend::command_queue& queue, std::size_t real_bytes) {
    const device_traits& device = queue.device().traits();
    const bool in_chunks = schedule_of(queue) == schedule::chunks;
    fft_limits limits = in_chunks                             ? chunk_ffts
                        : device.family != gpu_family::nvidia ? safe_ffts
                        : real_bytes == sizeof(float)         ? nvidia_float_ffts
                                                              : nvidia_double_ffts;
    limits.real_bytes = real_bytes;

    // A chunk keeps both parts of its numbers, and a tile one. The rest of the memory is for gaps and turns.
    if (in_chunks) {
        limits.shared_bytes = usable_shared_bytes(device);
        limits.lanes = device.is_host() ? host_vector_bytes() / real_bytes : 1;
    } else {
        limits.shared_bytes = std::max(device.shared_bytes, device.sized_shared_bytes);
        limits.most_threads = std::min<std::size_t>(most_threads(device), 1024);
    }
    limits.longest_row =
        std::min(limits.longest_row, limits.shared_bytes / real_bytes * (in_chunks ? 1 : 3) / 4);
    limits.longest_column = std::min(limits.longest_column, limits.longest_row / 4);
    return limits;
}

} // namespace vex::detail
