// The kinds of node that read their source at other indices: views and permutations.
#include "algorithms/each/views.hpp"

#include "algorithms/axes/all_pairs.hpp"
#include "algorithms/axes/computed.hpp"
#include "base/text.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <cstddef>
#include <utility>

namespace vex::detail {
namespace {

/// The size that the operands share, if any has one. Throws if they differ.
std::optional<std::size_t> common_size(const char* operation, std::span<const operand> source) {
    const std::optional<array_shape> shape = shape_among(operation, source);
    return shape && !shape->empty() ? std::optional(items_in(*shape)) : std::nullopt;
}

/// A temporary in a fold may turn out to be the outer item's, whose size is that of the result. So if only
/// temporaries do not fit the slice, the error waits for their use.
void require_fit(const char* operation, const expr_node& source, std::span<operand> read,
                 const index_map& needed) try {
    require_items(operation, needed, common_size(operation, read));
} catch (const error&) {
    const std::vector<std::size_t> doubtful = slots_in_temporaries(source);
    std::vector<operand> others;
    for (std::size_t slot = 0; slot < read.size(); ++slot)
        if (std::ranges::count(doubtful, slot) == 0) others.push_back(read[slot]);
    require_items(operation, needed, common_size(operation, others));

    const auto refusal = supplied_by([failure = std::current_exception()](const layout&) -> missing_data {
        std::rethrow_exception(failure);
    });
    for (const std::size_t slot : doubtful)
        read[slot].pending = refusal;
}

/// The source of a slice or a permutation is read flat.
void settle_source(const char* operation, std::span<operand> read) {
    if (has_shapes(read)) settle(read, shape_among(operation, read).value_or(array_shape{}));
}

void follow_slice(operand& items, std::shared_ptr<const index_map> map) {
    items.slice = std::move(map);
    items.reads = reading::slice_item;
}

} // namespace

void require_items(const char* operation, const index_map& map, std::optional<std::size_t> size) {
    if (size && map.size() > 0 && std::cmp_greater_equal(map.span().high, *size))
        throw error(formatted("{}: it reaches item {}, but its source has only {} items", operation,
                              map.span().high, *size));
}

void note_sliced(std::span<operand> read, const expr_node& source,
                 const std::shared_ptr<const index_map>& map, const char* operation) {
    require_fit(operation, source, read, *map);
    settle_source(operation, read);
    const bool may_repeat = !map->has_distinct_items();
    for (operand& bound : read) {
        bound.set_gathered();
        bound.may_repeat = bound.may_repeat || may_repeat;
    }
    if (source.kind == node_kind::vector) follow_slice(read.front(), map);
}

expr permutation_structure(const type_ref& type, const expr& index, const expr& source) {
    std::vector<expr> children{index, source};
    if (index->kind != node_kind::unchecked)
        children.push_back(make_leaf(node_kind::scalar, type_of<std::uint64_t>()));
    return make_node(node_kind::gather, type, "", std::move(children));
}

void note_permuted(const collector& into, std::size_t first, const expr_node& permutation) {
    const expr_node& index = *permutation.children[0];
    const std::span<operand> read = std::span(into.operands).subspan(first + index.slots);
    const std::uint64_t size = common_size("permutation", read).value_or(no_length);
    settle_source("permutation", read);
    for (operand& bound : read) {
        bound.needs_items = bound.needs_items || bound.is_in_step();
        bound.set_gathered();
    }

    // A stretch of a vector is a slice, which need not be copied to keep it apart from another.
    if (index.kind == node_kind::position && permutation.children[1]->kind == node_kind::vector) {
        const auto& [offset, length, yields, axis] = std::get<position_data>(into.operands[first].data);
        if (offset < size) {
            index_map stretch =
                index_map::dense(std::min(size - offset, yields ? size : length.value_or(size)));
            stretch.start = static_cast<std::ptrdiff_t>(offset);
            follow_slice(read.front(), std::make_shared<const index_map>(std::move(stretch)));
        }
    }
    if (permutation.children.size() > 2) into.add_scalar(type_of<std::uint64_t>(), &size);
}

void require_indices_within(const term& index, const term& source) {
    const std::optional<std::size_t> size = common_size("permutation", source.operands);
    if (!size || common_size("permutation", index.operands).value_or(0) == 0 || index.structure->has_effects)
        return;

    const type_ref& type = type_of<std::size_t>();
    std::size_t highest = 0;
    reduce(converted(type, index), type, make_operator(standard_operator::maximum, type), nullptr,
           properties_of(source).first, &highest);
    if (highest >= *size)
        throw error(formatted("permutation: an index is {}, but its source has {} items",
                              static_cast<std::ptrdiff_t>(highest), *size));
}

std::pair<queue_list, std::size_t> properties_of(const term& items) {
    std::optional<std::size_t> size;
    if (has_shapes(items.operands)) size = common_size("an expression", columns_of(items).front().operands);
    std::size_t spare_size = 0;
    for (const operand& bound : items.operands) {
        if (const auto* position = std::get_if<position_data>(&bound.data);
            position != nullptr && bound.is_in_step())
            spare_size = std::max(spare_size, position->length.value_or(0));
        if (bound.vector() != nullptr && bound.vector()->shape().parts() == 0) continue;
        if (const auto* scratch = std::get_if<buffer>(&bound.data);
            scratch != nullptr && !size && bound.is_in_step())
            size = scratch->bytes() / bound.type->size;
        if (!size) size = size_given_by(bound);
    }
    return {queues_in(items), size.value_or(spare_size)};
}

} // namespace vex::detail
