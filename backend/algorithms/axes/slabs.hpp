// Strided work on several devices. The space is cut into slabs, within each of which an operand stays on one
// device. A slab runs where its target is, and is sent whatever it reads from elsewhere. For a stencil, that
// makes one large slab on each device that needs nothing, and thin ones at its ends that need the halos.
#pragma once

#include "algorithms/axes/placement.hpp"
#include "launch/bound_recipe.hpp"
#include "runtime/exchange/exchange.hpp"

namespace vex::detail {

/// The partition that has the item.
std::size_t part_with(const layout& shape, std::ptrdiff_t item);

/// Of the first so many axes, the one along which the map takes the longest steps. Nothing if it stands
/// still.
std::optional<std::size_t> slowest_axis(const index_map& map, std::size_t axes);

/// Coordinates on one axis.
struct stretch_of_axis {
    std::size_t begin;
    std::size_t count;
};

/// Cuts the axis wherever an operand moves on to another device.
std::vector<stretch_of_axis> stretches_along(const strided_space& space, std::size_t axis);

struct slab {
    strided_space space;
    std::size_t part;
};

/// The operands of the space that it gets are on that queue. It may be called again, under a lower
/// block_limit.
using slab_launcher = std::function<void(strided_space&, const work_range&)>;

/// The first access is the target's. Only the first `cut_axes` axes are cut.
void for_each_slab(strided_space space, std::size_t cut_axes, const queue_list& queues,
                   const slab_launcher& launch);

/// For slabs that are cut already.
void for_each_slab(std::span<slab> slabs, const queue_list& queues, const slab_launcher& launch);

/// Adds the transfers that take `count` items of a vector, from `first` on, to the place `to` of another.
void add_transfers(std::vector<transfer>& transfers, const layout& source, std::size_t first,
                   std::size_t count, std::size_t to);

} // namespace vex::detail
