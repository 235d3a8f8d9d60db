#include "algorithms/fft/fft_tuning.hpp"

#include "launch/tuning.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

std::size_t host_vector_bytes() {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512f") ? 64 : __builtin_cpu_supports("avx") ? 32 : 16;
#else
    return 16;
#endif
}

} // namespace

void fft_limits::hash(hasher& id) const {
    id.add(real_bytes).add(longest_row).add(longest_column).add(shared_bytes).add(most_threads).add(lanes);
    id.add(largest_radix).add(thread_numbers).add(block_threads).add(column_bytes).add(whole_cells_kib);
    id.add(spare_registers).add(prefetch_kib).add(composes);
}

fft_limits fft_limits_for(const backend::command_queue& queue, std::size_t real_bytes) {
    const device_traits& device = queue.device().traits();
    fft_limits limits{};
    if (schedule_of(queue) == schedule::chunks) {
        limits = {real_bytes, 8192,
                  2048,       usable_shared_bytes(device),
                  1,          device.is_host() ? host_vector_bytes() / real_bytes : 1,
                  8};
        limits.longest_row = std::min(limits.longest_row, limits.shared_bytes / real_bytes / 4);
    } else {
        limits = {real_bytes,
                  8192,
                  1024,
                  std::max(device.shared_bytes, device.sized_shared_bytes),
                  std::min<std::size_t>(most_threads(device), 1024),
                  0,
                  16,
                  16,
                  128,
                  128,
                  48,
                  32,
                  0};
        limits.longest_row = std::min(limits.longest_row, limits.shared_bytes / real_bytes * 3 / 4);
    }
    limits.longest_column = std::min(limits.longest_column, limits.longest_row / 4);
    return limits;
}

} // namespace vex::detail
