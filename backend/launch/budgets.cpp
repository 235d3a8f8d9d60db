#include "launch/budgets.hpp"

#include "launch/schedule.hpp"

#include <algorithm>
#include <span>

namespace vex::detail {
namespace {

constexpr budget_row nvidia_budgets[] = {
#include "launch/budgets/nvidia.inc"
};

constexpr budget_row safe_budgets[] = {
#include "launch/budgets/safe.inc"
};

constexpr bool lists_every_use(std::span<const budget_row> table) {
    for (std::size_t row = 0; row < table.size(); ++row)
        if (table[row].use != static_cast<tile_use>(row)) return false;
    return table.back().use == tile_use::pull;
}

static_assert(lists_every_use(nvidia_budgets) && lists_every_use(safe_budgets));

} // namespace

tile_budget budget_for(const backend::command_queue& queue, tile_use use) {
    if (const auto& forced = overrides_of(queue).forced_budget; forced && forced->use == use)
        return forced->budget;
    const budget_row* table =
        queue.device().traits().family == gpu_family::nvidia ? nvidia_budgets : safe_budgets;
    return table[static_cast<std::size_t>(use)].budget;
}

unsigned prefetch_tiles(const tile_budget& budget, const device_traits& device, std::size_t tile_bytes) {
    // What is fetched a quarter of the L2 cache ahead has left it when it is needed. Only CUDA gives that
    // size.
    std::size_t bytes = (std::size_t{budget.prefetch_kib} << 10) * device.compute_units;
    if (device.language == dialect::cuda) bytes = std::min(bytes, device.cache_bytes / 6);
    return static_cast<unsigned>(bytes / tile_bytes);
}

} // namespace vex::detail
