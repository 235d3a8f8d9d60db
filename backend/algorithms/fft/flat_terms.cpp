#include "algorithms/fft/flat_terms.hpp"

#include "algorithms/axes/all_pairs.hpp"
#include "algorithms/each/repartition.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace vex::detail {
namespace {

bool is_read_whole(const operand& bound, std::size_t size) {
    return bound.map->is_identity() && (bound.vector() == nullptr || bound.vector()->size() == size);
}

/// Whether every row reads the same items, so that a partition can count from its own first.
bool repeats_by_rows(const index_map& map, std::size_t row_items) {
    return !map.axes.empty() && map.axes.front().stride == 0 &&
           row_items % (map.size() / map.axes.front().length) == 0;
}

/// Stores each part that would read another device's items, unless it is one that all rows share.
term with_distant_parts_stored(const term& items, const layout& shape, std::size_t row_items) {
    return rewritten(all_of_term(items), descent::in_step, [&](const subterm& part) -> std::optional<term> {
        const auto is_near = [&](const operand& bound) {
            return !is_mapped(bound) || is_read_whole(bound, shape.size()) ||
                   repeats_by_rows(*bound.map, row_items);
        };
        if (part->kind != node_kind::gather &&
            (!part->children.empty() || std::ranges::all_of(part.operands, is_near)))
            return std::nullopt;
        term stored = vector_term(part->type, {part->type->size, shape});
        assign(stored, part.copy());
        return stored;
    });
}

// A transform's kernel has few registers to spare, so the indices of what is broadcast must be cheap.
constexpr std::size_t most_narrow_items = std::size_t{1} << 29;

/// A vector that every row reads whole is read at a remainder, by a number that the compiler knows.
term with_rows_by_remainder(const term& items, std::size_t size, std::size_t row_items) {
    const index_map each_row{0, {{size / row_items, 0}, {row_items, 1}}};
    const auto is_row = [&](const operand& bound) {
        return is_mapped(bound) && bound.vector() != nullptr && bound.map->start == 0 &&
               bound.map->axes == each_row.axes;
    };
    if (size > std::numeric_limits<std::uint32_t>::max() || std::ranges::none_of(items.operands, is_row))
        return items;

    const type_ref& word = type_of<std::uint32_t>();
    const auto period = static_cast<std::uint32_t>(row_items);
    term place = position_term();
    place.structure = memoised(
        [&] {
            return make_node(node_kind::infix, word, "%",
                             {converted(word, place).structure, make_literal(word, &period)});
        },
        period);
    return rewritten(all_of_term(items), descent::in_step, [&](const subterm& part) -> std::optional<term> {
        if (part->kind != node_kind::vector || !is_row(part.operands.front())) return std::nullopt;
        return gather_term(place, vector_term(part->type, *part.operands.front().vector()));
    });
}

void narrow_if_small(operand& bound) {
    index_map map = *bound.map;
    const auto is_plain = [](const map_axis& axis) { return !axis.has_edges(); };
    map.is_narrow = map.size() < most_narrow_items && std::ranges::all_of(map.axes, is_plain) &&
                    map.span().low >= 0 && std::cmp_less(map.span().high, most_narrow_items);
    set_map(bound, std::move(map));
}

} // namespace

term dissolved_in_order(const char* operation, term items, std::size_t size) {
    if (items.structure->must_run_once)
        throw error(
            formatted("{}: the source has an atomic, ++ or --; assign it to a vector first", operation));
    if (items.structure->has_locals) keep_outer_temporaries(items, std::nullopt);
    settle(operation, items);
    return dissolved(items, index_map::dense(size).merged());
}

term placed_on(const char* operation, term items, const layout& shape, std::size_t row_items) {
    make_ready(operation, items, shape.queues, shape.size());
    if (shape.parts() > 1) items = with_distant_parts_stored(items, shape, row_items);
    for (operand& bound : items.operands) {
        if (!is_mapped(bound)) continue;
        if (is_read_whole(bound, shape.size())) {
            bound.map = nullptr;
            bound.reads = reading::own_item;
        } else {
            narrow_if_small(bound);
        }
        if (bound.vector() == nullptr || shape.parts() == 1) continue;
        if (bound.map)
            bound.data = share_with_all(*bound.vector(), shape.queues);
        else if (bound.vector()->shape().offsets != shape.offsets)
            repartition(bound, shape);
    }
    return with_rows_by_remainder(items, shape.size(), row_items);
}

term placed_part(const term& items, const layout& shape, std::size_t part) {
    term own = part_of(items, shape, part);
    for (std::size_t slot = 0; slot < own.operands.size(); ++slot)
        if (own.operands[slot].map && std::holds_alternative<position_data>(own.operands[slot].data))
            own.operands[slot].data = items.operands[slot].data;
    return own;
}

} // namespace vex::detail
