#include "algorithms/matmul/product_tuning.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

// No thread adds up more steps than this in one sum, which keeps the rounding of reals small.
constexpr std::size_t most_steps_in_sum = std::size_t{1} << 15;

// A shorter dot product is not worth a team of threads.
constexpr std::size_t least_team_steps = 64;

// The fewest multiplications that are worth another core.
constexpr std::size_t least_core_steps = std::size_t{1} << 17;

/// Cuts the inner axis until there are `wanted` units of work, if the results give only `units`.
std::size_t stretch_for(std::size_t inner, std::size_t units, std::size_t wanted, std::size_t shortest) {
    constexpr std::size_t granule = 32; // whole slabs and packs
    const std::size_t stretches = std::max(
        {std::min(wanted / units, inner / shortest), divide_up(inner, most_steps_in_sum), std::size_t{1}});
    return round_up(divide_up(inner, stretches), granule);
}

std::size_t cores_for(const device_traits& device, const product_size& size) {
    return std::clamp<std::size_t>(size.results() / divide_up(least_core_steps, size.inner) +
                                       size.inner / least_core_steps,
                                   1, device.compute_units);
}

product_plan plan_dots(const backend::command_queue& queue, const product_size& size, bool has_teams) {
    const device_traits& device = queue.device().traits();
    const schedule order = schedule_of(queue);
    product_plan plan{product_method::dots, {order, {}, variant_of(queue)}, 0};
    if (order == schedule::chunks) {
        const std::size_t cores = cores_for(device, size);
        plan.launch.shape.pack = has_teams ? 32 : 1;
        plan.stretch = stretch_for(size.inner, size.results(), cores, 1024);
        plan.run =
            divide_up(size.results() * divide_up(size.inner, plan.stretch), cores == 1 ? 1 : 8 * cores);
    } else {
        constexpr std::size_t resident_threads = 2048;
        plan.team = has_teams ? warp_threads : 1;
        plan.launch.shape = narrowed({.threads = 256, .pack = 4}, queue);
        plan.stretch = stretch_for(size.inner, size.results() * plan.team,
                                   resident_threads * device.compute_units, std::size_t{64} * plan.team);
    }
    plan.constants.constant("TEAM", plan.team);
    return plan;
}

struct product_tile {
    unsigned threads() const { return rows / own_rows * (columns / own_columns); }
    std::size_t count_in(const product_size& size) const {
        return size.batches * divide_up(size.rows, rows) * divide_up(size.columns, columns);
    }

    unsigned rows, columns, own_rows, own_columns;
};

// Measured on an H200.
product_tile tile_for(const device_traits& device, const product_size& size, std::size_t item_bytes) {
    constexpr product_tile small{32, 32, 4, 4};
    constexpr product_tile tall{128, 16, 4, 4};
    constexpr product_tile wide{16, 128, 4, 4};
    constexpr product_tile medium{64, 64, 4, 4};
    const product_tile large{128, 128, 8, item_bytes <= 4 ? 16U : 8U};

    if (std::max(size.rows, size.columns) <= small.rows || most_threads(device) < medium.threads())
        return small;
    if (size.columns <= small.columns) return tall;
    if (size.rows <= small.rows) return wide;

    // Its blocks are so long that a last, partial round of them leaves much of the device idle.
    const std::size_t blocks = large.count_in(size) * divide_up(size.inner, 2048);
    const bool fills_device = 3 * blocks >= 2 * round_up(blocks, device.compute_units);
    return fills_device && std::min(size.rows, size.columns) > medium.rows && item_bytes <= 8 ? large
                                                                                              : medium;
}

product_plan plan_slabs(const backend::command_queue& queue, const product_size& size,
                        std::size_t item_bytes) {
    const device_traits& device = queue.device().traits();
    const product_tile tile = tile_for(device, size, item_bytes);
    const unsigned pack = clamped(16 / item_bytes, 1, 4);
    std::size_t depth = 16;
    while (depth > pack && 2 * depth * (tile.rows + tile.columns + std::size_t{2} * pack) * item_bytes >
                               usable_shared_bytes(device))
        depth /= 2;

    const std::size_t wanted_blocks = device.compute_units * (tile.own_rows > 4 ? 2 : 1024 / tile.threads());
    product_plan plan{
        .method = product_method::tiles,
        .launch = {schedule_of(queue), {.threads = tile.threads(), .pack = pack}, variant_of(queue)},
        .stretch = stretch_for(size.inner, tile.count_in(size), wanted_blocks, 256),
        .patch_rows = tile.rows,
        .patch_columns = tile.columns};
    plan.constants.constant("TILE_ROWS", tile.rows)
        .constant("TILE_COLUMNS", tile.columns)
        .constant("OWN_ROWS", tile.own_rows)
        .constant("OWN_COLUMNS", tile.own_columns)
        .constant("DEPTH", depth);
    return plan;
}

// Measured on AMD EPYC cores. The panel takes 384 KiB, and each of its copies serves up to 768 rows.
product_plan plan_panels(const backend::command_queue& queue, const product_size& size,
                         std::size_t item_bytes) {
    constexpr std::size_t strip_bytes = 256; // the widest that the kernel has
    constexpr std::size_t band_rows = 48;
    const device_traits& device = queue.device().traits();
    const std::size_t panel_columns = 6 * strip_bytes / item_bytes;
    std::size_t depth = 256;
    while (depth > 1 && (depth + 1) * (panel_columns + band_rows) * item_bytes > usable_shared_bytes(device))
        depth /= 2;

    const std::size_t cores = cores_for(device, size);
    const std::size_t across = divide_up(size.columns, panel_columns);
    const std::size_t abreast = across * size.batches;
    const std::size_t fewest_down = divide_up(size.rows, 16 * band_rows);
    const std::size_t patches = round_up(abreast * fewest_down, cores);
    const std::size_t down = std::clamp(abreast >= 4 * cores ? 1 : divide_up(patches, abreast), fewest_down,
                                        divide_up(size.rows, band_rows));

    product_plan plan{.method = product_method::chunks,
                      .launch = {schedule::chunks, {}, variant_of(queue)},
                      .stretch = stretch_for(size.inner, abreast * down, cores, depth),
                      .patch_rows = round_up(divide_up(size.rows, down), 6),
                      .patch_columns = round_up(divide_up(size.columns, across), strip_bytes / item_bytes)};
    plan.constants.constant("PANEL_COLUMNS", panel_columns).constant("DEPTH", depth);
    return plan;
}

} // namespace

bool suits_dots(const product_size& size, bool run_inward) {
    const std::size_t tiny_results = size.inner <= 16 ? 64 : 32;
    return size.rows * size.columns <= tiny_results || (std::min(size.rows, size.columns) == 1 && run_inward);
}

product_plan plan_product(const backend::command_queue& queue, const product_size& size,
                          std::size_t item_bytes, bool run_inward) {
    if (suits_dots(size, run_inward))
        return plan_dots(queue, size, run_inward && size.inner >= least_team_steps);
    const bool has_tiles =
        schedule_of(queue) != schedule::chunks && most_threads(queue.device().traits()) >= 64;
    return has_tiles ? plan_slabs(queue, size, item_bytes) : plan_panels(queue, size, item_bytes);
}

product_plan plan_totals(const backend::command_queue& queue, const product_size& size) {
    const bool are_few = size.results() < 64 * queue.device().traits().compute_units;
    product_plan plan = plan_dots(queue, size, size.inner >= least_team_steps && are_few);
    plan.stretch = size.inner;
    return plan;
}

// cuBLAS cuts a long inner axis by itself.
std::size_t blas_stretch(const backend::command_queue& queue, const product_size& size) {
    constexpr std::size_t results_of_core = 256 * std::size_t{256};
    const device_traits& device = queue.device().traits();
    if (!device.is_host() || size.batches > 1) return size.inner;
    return stretch_for(size.inner, divide_up(size.results(), results_of_core), cores_for(device, size), 1024);
}

} // namespace vex::detail
