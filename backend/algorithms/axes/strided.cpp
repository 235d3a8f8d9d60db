#include "algorithms/axes/strided.hpp"

#include "algorithms/axes/slabs.hpp"
#include "algorithms/axes/space_kernel.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace vex::detail {
namespace {

length_list axes_in_order(std::size_t count) {
    length_list order(count);
    std::iota(order.begin(), order.end(), std::size_t{0});
    return order;
}

/// The axis along which the map takes shorter steps than along the last, or the shortest of several.
std::optional<std::size_t> crossing_axis(const index_map& map) {
    std::size_t fastest = map.axes.size() - 1;
    for (std::size_t k = 0; k < map.axes.size(); ++k)
        if (map.axes[k].stride != 0 && map.axes[k].length > 1 &&
            std::abs(map.axes[k].stride) < std::abs(map.axes[fastest].stride))
            fastest = k;
    return fastest + 1 < map.axes.size() ? std::optional(fastest) : std::nullopt;
}

/// Whether some memory is read at several places for each item.
bool is_stencil(const strided_space& space) {
    for (const strided_space::access& one : space.accesses)
        for (const strided_space::access& other : std::span(space.accesses.data(), &one))
            if (other.term == 1 && space.has_items(one) && space.has_items(other) && one.map != other.map &&
                std::ranges::equal(one.map.axes, other.map.axes, {}, &map_axis::stride, &map_axis::stride) &&
                std::get<buffer>(space.operand_of(one).data).memory() ==
                    std::get<buffer>(space.operand_of(other).data).memory())
                return true;
    return false;
}

/// Whether it has only operators and built-ins, which any items suit.
bool is_arithmetic(const expr_node& node) {
    return node.kind != node_kind::call && node.kind != node_kind::gather &&
           node.kind != node_kind::pointer &&
           std::ranges::all_of(node.children, [](const expr& child) { return is_arithmetic(*child); });
}

/// Whether it is harmless to compute items that lie so far before each row and after it, and to drop them.
bool may_reach_beyond_rows(const strided_space& space, std::size_t before, std::size_t after) {
    const auto stays_in_memory = [&](const strided_space::access& each) {
        const map_axis& along = each.map.axes.back();
        if (each.term == 0 || !space.has_items(each)) return true;
        if (along.has_edges() || along.stride < 0) return false;
        const operand& bound = space.operand_of(each);
        const item_span items = each.map.span();
        return std::cmp_greater_equal(items.low, before * along.stride) &&
               (items.high + after * along.stride + 1) * bound.type->size <=
                   std::get<buffer>(bound.data).bytes();
    };
    return is_arithmetic(*space.terms[1].structure) && std::ranges::all_of(space.accesses, stays_in_memory);
}

void store_in_chunks(strided_space& space, space_kernel& kernel) {
    // A stencil's loads would wait for the streamed stores just before them, whose addresses have the same
    // low bits.
    std::ptrdiff_t lead = -1;
    if (is_stencil(space))
        kernel.assign(space);
    else
        lead = kernel.assign_rows(space);
    kernel.stage(nullptr);
    kernel.code.constant("MAY_OVERLAP", lead < 0 && is_arithmetic(*space.terms[1].structure))
        .include("device/strided_chunks.cl");
    const std::size_t chunk = kernel.chunk_of(space.size(), 1);
    kernel.launch("strided_chunks", divide_up(space.size(), chunk), space.lengths,
                  kernel.grid().add(space.size(), chunk, lead));
}

void store_in_tiles(strided_space& space, space_kernel& kernel) {
    const std::size_t width = space.lengths.back();
    const bool rereads = kernel.is_large && is_stencil(space);
    const tile_budget budget =
        budget_for(kernel.where.queue, rereads ? tile_use::stencil : tile_use::strided);

    // Packs are aligned in the target. They may then reach beyond the ends of a row, unless it is short.
    unsigned pack = kernel.pack_for(budget);
    const std::optional<std::size_t> aligned = lead_of(space.accesses.front().map, pack);
    std::size_t lead = aligned.value_or(0);
    std::size_t margins = round_up(lead + width, pack) - width;
    if (!aligned ||
        (margins > 0 && (width < 4 * margins || !may_reach_beyond_rows(space, lead, margins - lead)))) {
        pack = 1;
        lead = margins = 0;
    }
    tile_shape& shape = kernel.plan.shape = kernel.shape_for(budget, pack);
    shape.rows = std::min(shape.rows, 8U);

    kernel.assign(space, lead);
    kernel.code.constant("HAS_MARGINS", margins > 0).include("device/strided_tiles.cl");
    length_list digits = space.lengths;
    digits.back() = divide_up(lead + width, pack);
    kernel.launch("strided_tiles", divide_up(product_of(digits), std::size_t{shape.threads} * shape.rows),
                  digits, kernel.grid().add(width, lead));
}

/// Moves the value's leaves that cross along that axis to a third term, and lets the value read them as
/// `staged`. Returns false if there is no room for them.
bool set_crossing_apart(strided_space& space, std::size_t axis) {
    constexpr std::size_t most_bytes = 32;
    std::vector<term> crossed;
    std::size_t bytes = 0;
    std::vector<strided_space::access> accesses = space.accesses;
    auto next = std::ranges::find(accesses, std::size_t{1}, &strided_space::access::term);
    const auto stage = [&](const subterm& part) -> std::optional<term> {
        if (!part->children.empty() || part.operands.empty() || !is_mapped(part.operands.front()))
            return std::nullopt;
        strided_space::access& each = *next++;
        if (!space.has_items(each) || crossing_axis(each.map) != axis ||
            bytes + part->type->size > most_bytes) {
            each.slot -= crossed.size();
            return std::nullopt;
        }
        bytes += part->type->size;
        each = {2, crossed.size(), each.map};
        crossed.push_back(part.copy());
        return staged_term(part->type, formatted(".m{}", each.slot));
    };
    term value = rewritten(all_of_term(space.terms[1]), descent::in_step, stage);
    if (crossed.empty()) return false;

    space.terms[1] = std::move(value);
    space.terms.push_back(tuple_term(crossed));
    space.accesses = std::move(accesses);
    length_list order = axes_in_order(space.lengths.size());
    std::rotate(order.begin() + static_cast<std::ptrdiff_t>(axis),
                order.begin() + static_cast<std::ptrdiff_t>(axis) + 1, order.end() - 1);
    space.reorder(order);
    return true;
}

void store_crossing(strided_space& space, space_kernel& kernel) {
    const type_ref staged = space.terms[2].type();
    const std::size_t height = space.lengths[space.last() - 1];
    const std::size_t width = space.lengths.back();
    const std::size_t room = usable_shared_bytes(kernel.where.queue.device().traits()) * 3 / 4 / staged->size;
    tile_shape& shape = kernel.plan.shape;
    std::ptrdiff_t lead = -1;
    std::size_t tile_width = 0;
    if (kernel.in_chunks) {
        // Short rows of whole cache lines are written, and long columns read.
        constexpr std::size_t tile_bytes = 32 << 10;
        shape.rows =
            std::bit_floor(clamped(std::min(tile_bytes / staged->size, room) / shape.pack, 16, 4096));
        tile_width = std::max(2 * shape.pack, 4U);
        lead = kernel.assign_rows(space);
    } else {
        kernel.widest = staged->size;
        shape = kernel.shape_for(budget_for(kernel.where.queue, tile_use::crossing), 1);
        while (shape.items() > room)
            (shape.rows > 1 ? shape.rows : shape.threads) /= 2;
        tile_width = std::size_t{1} << std::bit_width(shape.items()) / 2;
        kernel.assign(space);
    }
    tile_width = std::max(tile_width, shape.items() / std::bit_ceil(height));
    tile_width = std::max<std::size_t>(std::min(tile_width, std::bit_ceil(width)), 4);
    const std::size_t tile_height = shape.items() / tile_width;

    kernel.stage(staged);
    kernel.code.reader("crossed", staged, space.terms[2])
        .include(kernel.in_chunks ? "device/crossing_chunks.cl" : "device/crossing_tiles.cl");
    length_list digits = space.lengths;
    digits[space.last() - 1] = divide_up(height, tile_height);
    digits.back() = divide_up(width, tile_width);
    kernel.launch(
        kernel.in_chunks ? "crossing_chunks" : "crossing_tiles", product_of(digits), digits,
        kernel.grid().add(height, width, std::countr_zero(tile_height), std::countr_zero(tile_width), lead));
}

void store_slab(strided_space& space, const work_range& where) {
    for (std::size_t n = 0; n < space.accesses.size() && space.terms.size() == 2; ++n) {
        const strided_space::access& each = space.accesses[n];
        if (const auto axis = crossing_axis(each.map); axis && each.term == 1 && space.has_items(each))
            set_crossing_apart(space, *axis);
    }
    space_kernel kernel(space, where);
    if (space.terms.size() > 2)
        store_crossing(space, kernel);
    else if (kernel.in_chunks)
        store_in_chunks(space, kernel);
    else
        store_in_tiles(space, kernel);
}

} // namespace

bool store_strided(const term& target, const term& value, std::size_t size, const queue_list& queues) {
    strided_space space({target, value}, size);
    if (space.terms[0].structure->id != target.structure->id) return false;

    const auto& steps = space.accesses.front().map.axes;
    length_list order = axes_in_order(steps.size());
    std::ranges::sort(order, std::greater(), [&](std::size_t axis) { return std::abs(steps[axis].stride); });
    space.reorder(order);
    for_each_slab(std::move(space), order.size(), queues, store_slab);
    return true;
}

} // namespace vex::detail
