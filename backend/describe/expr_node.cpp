#include <vexil/compiled/describe/expr_node.hpp>

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <span>

namespace vex::detail {
namespace {

// What a user function does through a raw pointer is the user's affair.
bool lends_writable_address(const expr_node& node) {
    for (std::size_t n = 0; n < node.children.size(); ++n) {
        const expr_node& argument = *node.children[n];
        if (!is_writable_pointer(*argument.type)) continue;
        if (node.kind == node_kind::builtin) return true;
        if (node.kind == node_kind::call && argument.takes_address &&
            is_writable_pointer(*node.function->parameters[n].type))
            return true;
    }
    return false;
}

bool takes_address(const expr_node& node) {
    return node.kind == node_kind::prefix && node.text == "&";
}

bool steps(const expr_node& node) {
    return (node.kind == node_kind::prefix || node.kind == node_kind::postfix) &&
           (node.text == "++" || node.text == "--");
}

/// A child that stands twice among shared operands is computed once. Deeper sharing is counted again, up to a
/// limit.
unsigned calls_in(const expr_node& node) {
    constexpr unsigned most = 1U << 20;
    unsigned calls = node.kind == node_kind::builtin || node.kind == node_kind::call ? 1 : 0;
    for (auto child = node.children.begin(); child != node.children.end(); ++child)
        if (node.wiring.empty() || std::find(node.children.begin(), child, *child) == child)
            calls += (*child)->calls;
    return std::min(calls, most);
}

void sum_up(expr_node& node) {
    node.slots = node.kind <= node_kind::constant ? 1 : 0;
    node.calls = calls_in(node);
    node.must_run_once =
        steps(node) || (node.kind == node_kind::builtin && node.text.find("atom") != std::string::npos);
    node.has_effects = steps(node) || lends_writable_address(node);
    node.takes_address = takes_address(node);
    node.has_locals = node.kind == node_kind::temporary || !node.wiring.empty();
    node.has_wide_sums = node.kind == node_kind::widened;
    node.checks_indices = node.kind == node_kind::gather
                              ? node.children.size() > 2
                              : node.kind == node_kind::checked_items || origin_of(node).is_checked;
    node.is_provisional = node.kind == node_kind::lambda;

    for (const expr& child : node.children) {
        node.slots += child->slots;
        for (const auto fact : {&expr_node::has_effects, &expr_node::must_run_once, &expr_node::takes_address,
                                &expr_node::has_locals, &expr_node::has_wide_sums, &expr_node::checks_indices,
                                &expr_node::is_provisional})
            node.*fact = node.*fact || *child.*fact;
    }
    if (!node.wiring.empty()) node.slots = std::ranges::max(node.wiring) + 1;
}

bool is_uniform(const expr& value) {
    if (value->kind == node_kind::scalar || value->kind == node_kind::literal) return true;
    return value->kind == node_kind::infix && std::ranges::all_of(value->children, is_uniform);
}

/// Whether an index is known to differ for all items, as `n - 1 - i` does.
bool is_one_to_one(const expr_node& index) {
    if (index.kind == node_kind::position || index.kind == node_kind::unchecked) return true;
    if (index.kind != node_kind::infix || (index.text != "+" && index.text != "-")) return false;
    const auto& sides = index.children;
    return is_uniform(sides[0]) ? is_one_to_one(*sides[1]) : is_uniform(sides[1]) && is_one_to_one(*sides[0]);
}

/// For a pointer, or a sum of one and offsets, which it lists.
item_origin origin_of_sum(const expr_node& node, std::vector<expr>& offsets) {
    if (node.kind == node_kind::pointer) return {&node};
    if (node.kind != node_kind::subscript && node.kind != node_kind::infix) return {};
    const bool leads = node.children[0]->kind == node_kind::pointer || node.children[0]->type->pointee;
    item_origin origin = origin_of_sum(*node.children[leads ? 0 : 1], offsets);
    if (!leads) origin.slot += node.children[0]->slots;
    offsets.push_back(node.children[leads ? 1 : 0]);
    return origin;
}

item_origin origin_of_pointee(const expr_node& address) {
    std::vector<expr> offsets;
    item_origin origin = origin_of_sum(address, offsets);
    if (origin.leaf == nullptr) return {};
    origin.is_checked = offsets.size() != 1 || offsets.front()->kind != node_kind::unchecked;
    std::erase_if(offsets, is_uniform);
    origin.may_repeat = offsets.size() != 1 || !is_one_to_one(*offsets.front());
    return origin;
}

bool chooses_address(const expr_node& node) {
    return node.type->pointee && (node.kind == node_kind::select || node.kind == node_kind::temporary);
}

/// The children of such a node that are addresses.
std::span<const expr> choices_of(const expr_node& node) {
    return std::span(node.children).subspan(node.kind == node_kind::select ? 1 : 0);
}

/// Whether two threads may come to one item through the address.
bool may_meet_at(const expr& address) {
    if (takes_address(*address)) return origin_of(*address->children.front()).may_repeat;
    return chooses_address(*address) ? std::ranges::any_of(choices_of(*address), may_meet_at)
                                     : origin_of_pointee(*address).may_repeat;
}

/// An offset from a chosen address, or from an item's, has no vector to be checked against.
void require_checkable(const expr_node& sum) {
    if (sum.kind != node_kind::subscript && sum.kind != node_kind::infix) return;
    const bool leads = sum.children[0]->kind == node_kind::pointer || sum.children[0]->type->pointee;
    const expr_node& base = *sum.children[leads ? 0 : 1];
    if (!chooses_address(base) && !takes_address(base)) return require_checkable(base);
    if (sum.children[leads ? 1 : 0]->kind != node_kind::unchecked)
        throw error(
            "an offset from `&x`, or from a pointer that if_else or make_temp gives, cannot be checked; add "
            "it to raw_pointer(x) itself, or vouch for it with vex::unchecked");
}

/// Spells each `p + i` that the address may be as `&*(p + i)`, which is checked.
expr checked_address(const expr& address) {
    if (chooses_address(*address)) {
        expr_node chooser = *address;
        std::ranges::transform(choices_of(*address),
                               chooser.children.end() - std::ssize(choices_of(*address)), checked_address);
        return make_node(std::move(chooser));
    }
    if (address->kind != node_kind::infix || !address->type->pointee) return address;
    return make_node(node_kind::prefix, address->type, "&",
                     {make_node(node_kind::prefix, address->type->pointee, "*", {address})});
}

/// A function's body may do what it likes with a pointer. Operators and built-ins get checked ones.
void check_addresses(expr_node& node) {
    if (node.kind == node_kind::builtin)
        std::ranges::transform(node.children, node.children.begin(), checked_address);
    if (!node.dereferences()) return;
    expr& address = node.children.front();
    require_checkable(node.kind == node_kind::subscript ? node : *address);
    if (node.kind != node_kind::subscript && chooses_address(*address)) address = checked_address(address);
}

/// Threads that step an item through indices may meet there, so they do it atomically.
expr atomic_step(const expr_node& step) {
    const type_ref& type = step.type;
    if (!type->is_arithmetic() || type->size < 4)
        throw error(
            formatted("{}: indices may repeat, and items of type {} have no atomic step; use {}= 1, or "
                      "vex::unchecked(indices) if they are distinct",
                      step.text, type->name, step.text.front()));
    const expr one = make_node(node_kind::literal, type, step.text == "++" ? "1" : "-1", {});
    const expr address =
        make_node(node_kind::prefix, make_pointer_type(type, address_space::global, constness::writable), "&",
                  step.children);
    const std::string add = type->kind == type_kind::real ? "vex_atomic_add_" + type->name
                            : type->size == 8             ? "atom_add"
                                                          : "atomic_add";
    const expr before = make_node(node_kind::builtin, type, add, {address, one});
    return step.kind == node_kind::postfix ? before : make_node(node_kind::infix, type, "+", {before, one});
}

template <class T>
T read_as(const void* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <class Real>
std::string spell_real(Real value, std::string_view suffix) {
    if (std::isnan(value)) return "NAN";
    if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::scientific);
    return formatted("{}{}", digits.data(), suffix);
}

/// The value's bits, which the literal's cast turns back into it.
std::string spell_integer(const void* value, std::size_t size) {
    switch (size) {
    case 1: return formatted("{}u", read_as<std::uint8_t>(value));
    case 2: return formatted("{}u", read_as<std::uint16_t>(value));
    case 4: return formatted("{}u", read_as<std::uint32_t>(value));
    default: return formatted("{}ul", read_as<std::uint64_t>(value));
    }
}

} // namespace

expr make_node(expr_node parts) {
    check_addresses(parts);
    if (steps(parts) && origin_of(*parts.children.front()).may_repeat) return atomic_step(parts);

    hasher id;
    id.add(static_cast<unsigned>(parts.kind)).add(parts.type->id).add(parts.text);
    if (parts.function) id.add(parts.function->id);
    if (parts.code != nullptr) id.add(parts.code->file);
    for (const expr& child : parts.children)
        id.add(child->id);
    for (const std::uint32_t slot : parts.wiring)
        id.add(slot);
    parts.id = id.finish();
    sum_up(parts);
    return std::make_shared<const expr_node>(std::move(parts));
}

expr make_leaf(node_kind kind, const type_ref& type) {
    return make_node({.kind = kind, .type = type});
}

expr make_node(node_kind kind, type_ref type, std::string text, std::vector<expr> children) {
    if (kind == node_kind::cast && children.front()->type->id == type->id) {
        // The device may have promoted the result of these two to int.
        const node_kind inner = children.front()->kind;
        if (inner != node_kind::select && inner != node_kind::builtin) return children.front();
    }
    return make_node(
        {.kind = kind, .type = std::move(type), .text = std::move(text), .children = std::move(children)});
}

expr make_call(const function_ref& function, type_ref result, std::vector<expr> arguments) {
    return make_node({.kind = node_kind::call,
                      .type = std::move(result),
                      .function = function,
                      .children = std::move(arguments)});
}

expr make_tuple(std::vector<expr> members) {
    std::vector<type_ref> types(members.size());
    std::ranges::transform(members, types.begin(), &expr_node::type);
    return make_node(node_kind::tuple, make_tuple_type(types), "", std::move(members));
}

expr make_parameter(const type_ref& type, std::size_t number) {
    return make_node(node_kind::parameter, type, std::to_string(number), {});
}

item_origin origin_of(const expr_node& item) {
    if (item.kind == node_kind::vector) return {&item};
    if (item.kind == node_kind::subscript) return origin_of_pointee(item);
    if (item.dereferences()) {
        item_origin origin = origin_of_pointee(*item.children.front());
        origin.may_repeat = may_meet_at(item.children.front());
        return origin;
    }
    if (item.kind != node_kind::gather) return {};
    item_origin origin = origin_of(*item.children[1]);
    if (origin.leaf == nullptr) return {};
    origin.slot += item.children[0]->slots;
    origin.may_repeat = origin.may_repeat || (item.children.size() > 2 && !is_one_to_one(*item.children[0]));
    return origin;
}

type_ref accumulator_for(const type_ref& item, const type_info& output) {
    const type_info& part = item->component ? *item->component : *item;
    const type_info& stored = output.component ? *output.component : output;
    const bool is_real = part.kind == type_kind::real;
    if (!stored.is_arithmetic() || (is_real && stored.kind != type_kind::real)) return item;
    const std::size_t bytes = is_real || stored.kind != type_kind::real ? stored.size : sizeof(std::int64_t);
    if (bytes <= part.size) return item;

    type_ref wider = make_scalar_type(part.kind, bytes);
    if (item->is_complex()) return make_complex_type(wider);
    return item->component ? make_vector_type(wider, item->lane_count()) : wider;
}

type_ref width_for(const expr_node& value, const type_info& output) {
    return value.has_wide_sums && value.type->is_arithmetic() ? accumulator_for(value.type, output)
                                                              : value.type;
}

expr make_literal(type_ref type, const void* value) {
    std::string text;
    if (type->kind != type_kind::real)
        text = spell_integer(value, type->size);
    else if (type->size == sizeof(float))
        text = spell_real(read_as<float>(value), "f");
    else
        text = spell_real(read_as<double>(value), "");
    return make_node({.kind = node_kind::literal, .type = std::move(type), .text = std::move(text)});
}

} // namespace vex::detail
