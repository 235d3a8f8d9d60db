// The fold gets a result for each outer item, and the temporary is broadcast along the folded axes.
#include "algorithms/axes/all_pairs.hpp"

#include "algorithms/axes/axis_fold.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

bool may_be_paired(const operand& bound) {
    const axis_fold* fold = axis_fold::of(bound);
    return fold != nullptr && fold->as_written && fold->length > 0;
}

/// Inside the fold, a temporary that does not fit the slice has its refusal pending.
bool are_twins(const term& outer, term inner) {
    for (std::size_t slot = 0; slot < std::min(inner.operands.size(), outer.operands.size()); ++slot)
        if (!outer.operands[slot].pending) inner.operands[slot].pending = nullptr;
    return are_same(outer, inner);
}

/// The fold as a leaf, unless it has none of the outer temporaries. A variable holds the place of each while
/// the rest is dissolved.
std::optional<term> paired(const axis_fold& fold, const std::vector<term>& outer, std::size_t size) {
    auto [source, order] = *fold.as_written;
    std::size_t places = 0;
    source =
        rewritten(all_of_term(source), descent::everywhere, [&](const subterm& part) -> std::optional<term> {
            if (part->kind != node_kind::temporary) return std::nullopt;
            const auto twin =
                std::ranges::find_if(outer, [&](const term& each) { return are_twins(each, part.copy()); });
            if (twin == outer.end()) return std::nullopt;
            ++places;
            return variable_term(part->type, std::to_string(twin - outer.begin()));
        });
    if (places == 0) return std::nullopt;

    if (fold.results() != size) order.axes.insert(order.axes.begin(), {size, 0});
    source = dissolved(source, order);
    source =
        rewritten(all_of_term(source), descent::in_step, [&](const subterm& part) -> std::optional<term> {
            if (part->kind != node_kind::variable) return std::nullopt;
            --places;
            term twin = outer[std::stoul(part->text)];
            settle(twin.operands, {size});
            return dissolved(twin, {0, {{size, 1}, {fold.length, 0}}});
        });
    if (places > 0) throw error("reduce: a temporary from outside the fold cannot be permuted within it");

    term leaf(make_leaf(node_kind::vector, fold.type));
    computed_array::add({leaf.operands},
                        std::make_shared<axis_fold>(fold.rule, array_shape{size}, source, fold.length));
    leaf.operands.front().shape = nullptr;
    return leaf;
}

void list_slots_in_temporaries(const expr_node& node, std::size_t first, std::vector<std::size_t>& found) {
    if (node.kind == node_kind::temporary) {
        for (std::size_t slot = 0; slot < node.slots; ++slot)
            found.push_back(first + slot);
        return;
    }
    for (const expr& child : node.children) {
        list_slots_in_temporaries(*child, first, found);
        first += child->slots;
    }
}

} // namespace

void keep_outer_temporaries(term& whole, const std::optional<array_shape>& target) {
    if (std::ranges::none_of(whole.operands, may_be_paired)) return;
    std::vector<term> outer;
    rewritten(all_of_term(whole), descent::in_step, [&](const subterm& part) {
        if (part->kind == node_kind::temporary) outer.push_back(part.copy());
        return std::nullopt;
    });
    const std::size_t own = items_in(shape_of("an expression", whole));
    const std::size_t size = own == 1 && target && items_in(*target) > 0 ? items_in(*target) : own;

    whole = rewritten(all_of_term(whole), descent::in_step, [&](const subterm& part) -> std::optional<term> {
        if (part->kind != node_kind::vector || !may_be_paired(part.operands.front()) || size == 0)
            return std::nullopt;
        return paired(*axis_fold::of(part.operands.front()), outer, size);
    });
}

std::vector<std::size_t> slots_in_temporaries(const expr_node& node) {
    std::vector<std::size_t> found;
    list_slots_in_temporaries(node, 0, found);
    return found;
}

} // namespace vex::detail
