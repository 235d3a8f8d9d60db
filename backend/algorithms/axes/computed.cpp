#include "algorithms/axes/computed.hpp"

#include "algorithms/axes/placement.hpp"
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "base/build_cache.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/context.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

class transformed_array final : public computed_array {
public:
    transformed_array(const type_ref& item, const array_shape& extents, std::vector<term> read,
                      std::function<void(const vector_storage&)> fill)
        : computed_array(item, extents, std::move(read)), fill_(std::move(fill)) {}

    void compute(const vector_storage& result) const override { fill_(result); }

private:
    std::function<void(const vector_storage&)> fill_;
};

/// Puts the array's items in the place of the operand that stood for them.
void stand_in(operand& bound, const vector_storage& items) {
    bound.data = items;
    bound.pending = nullptr;
    bound.is_computed = false;
    if (bound.map && bound.is_in_step()) bound.reads = reading::mapped_item;
}

bool have_same_items(const operand& a, operand b) {
    const computed_array* array = computed_array::of(a);
    if (array != nullptr && b.is_computed && array->is_same_as(*computed_array::of(b))) b.pending = a.pending;
    if (a.shape && b.shape && *a.shape == *b.shape) b.shape = a.shape;
    b.mark = a.mark;
    b.reads = a.reads;
    b.slice = a.slice;
    return a.is_same_as(b);
}

} // namespace

computed_array::computed_array(type_ref item, array_shape extents, std::vector<term> read)
    : type(std::move(item)), shape(std::move(extents)), inputs(std::move(read)) {
    for (const term& input : inputs)
        if (queues.empty()) queues = queues_in(input);
}

const computed_array* computed_array::of(const operand& bound) {
    return bound.is_computed ? static_cast<const computed_array*>(bound.pending.get()) : nullptr;
}

void computed_array::add(const collector& into, std::shared_ptr<const computed_array> array) {
    operand& added = into.operands.emplace_back();
    added.data = position_data{0, items_in(array->shape)};
    added.type = array->type;
    added.is_computed = true;
    added.shape = {array, &array->shape};
    added.pending = std::move(array);
}

bool computed_array::store_fused(const term& target, const term& value, const array_call& call) const {
    const vector_storage& items = vector_of(target);
    if (target.structure->id != value.structure->id || items_in(shape) != call.size ||
        !value.operands.front().map->is_identity() || !target.operands.front().map->is_identity() ||
        call.queues != queues || items.shape().queues != queues ||
        items.shape().offsets != result_layout().offsets || reads(items))
        return false;
    compute(items);
    return true;
}

std::optional<term> computed_array::rest_of(const term& target, const term& value, const term& item,
                                            const array_call& call) const {
    if (reads(vector_of(target))) return std::nullopt;
    bool is_read = false;
    term rest =
        rewritten(all_of_term(value), descent::in_step, [&](const subterm& part) -> std::optional<term> {
            const computed_array* array =
                part->kind == node_kind::vector ? of(part.operands.front()) : nullptr;
            if (array == nullptr || !is_same_as(*array) || !part.operands.front().map->is_identity())
                return std::nullopt;
            is_read = true;
            return item;
        });
    alias_guard aliases;
    aliases.add_output(target, reach::own_index);
    if (!is_read || aliases.endangers(rest)) return std::nullopt;
    make_ready("assignment", rest, call.queues, call.size);
    return rest;
}

void computed_array::prepare(operand& bound, const layout& call) const {
    const vector_storage result(type->size,
                                queues.empty() ? row_layout(call.queues, shape) : result_layout());
    if (result.size() > 0) compute(result);
    stand_in(bound, result);
}

bool computed_array::reads(const vector_storage& items) const {
    for (const term& input : inputs)
        for (const operand& bound : input.operands)
            if (bound.is_computed ? of(bound)->reads(items)
                                  : bound.vector() != nullptr && share_memory(*bound.vector(), items))
                return true;
    return false;
}

void add_computed_array(const collector& into, const type_ref& item, const array_shape& shape,
                        std::vector<term> inputs, std::function<void(const vector_storage&)> compute) {
    computed_array::add(
        into, std::make_shared<transformed_array>(item, shape, std::move(inputs), std::move(compute)));
}

queue_list queues_in(const term& items) {
    for (const operand& bound : items.operands) {
        if (bound.vector() != nullptr && bound.vector()->shape().parts() > 0)
            return bound.vector()->shape().queues;
        if (bound.is_computed && !computed_array::of(bound)->queues.empty())
            return computed_array::of(bound)->queues;
    }
    return {};
}

void compute_arrays(term& items, const queue_list& spare) {
    for (operand& bound : items.operands) {
        if (!bound.is_computed) continue;
        const auto array = std::static_pointer_cast<const computed_array>(bound.pending);
        array->prepare(bound, {array->queues.empty() && spare.empty() ? first_queues({&items}) : spare, {}});
        for (operand& other : items.operands)
            if (other.is_computed && array->is_same_as(*computed_array::of(other)))
                stand_in(other, *bound.vector());
    }
}

bool are_same(const term& a, const term& b) {
    return a.structure->id == b.structure->id && std::ranges::equal(a.operands, b.operands, have_same_items);
}

term with_wide_sums(const term& items, const type_info& output) {
    if (std::ranges::none_of(items.operands, &operand::is_computed)) return items;
    return rewritten(
        all_of_term(items), descent::everywhere, [&](const subterm& part) -> std::optional<term> {
            if (part->kind == node_kind::widened) return part.copy();
            const computed_array* array =
                part->kind == node_kind::vector ? computed_array::of(part.operands.front()) : nullptr;
            const auto wider = array != nullptr ? array->widened_for(output) : nullptr;
            if (!wider) return std::nullopt;
            const auto describe = [&] {
                return make_node(node_kind::widened, part->type, "",
                                 {make_leaf(node_kind::vector, wider->type)});
            };
            term sum(memoised(describe, part->id, wider->type->id), {part.operands.front()});
            sum.operands.front().type = wider->type;
            sum.operands.front().pending = wider;
            return sum;
        });
}

vector_storage stored_array(const char* operation, const type_ref& item, const term& source) {
    const array_shape shape = shape_of(operation, source);
    const layout rows = row_layout(first_queues({&source}), shape);
    if (const auto direct = source.type()->id == item->id ? strides_of(operation, source) : std::nullopt;
        direct && direct->map.is_identity() && direct->items.shape().offsets == rows.offsets)
        return direct->items;
    const vector_storage items(item->size, rows);
    assign(array_term(item, items, shape), source);
    return items;
}

} // namespace vex::detail
