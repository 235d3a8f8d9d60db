#include <vexil/detail/expr_node.hpp>

#include "core/concat.hpp"
#include "core/pointer_types.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <span>

namespace vex::detail {
namespace {

// A dereference needs no mark: the `&` within it has left one, and raw pointers are the user's affair.
std::vector<slot> slots_as_target(const expr_node& node) {
    std::vector<slot> slots;
    if (node.kind == node_kind::tuple) {
        for (const expr& member : node.children)
            slots.insert(slots.end(), member->target_slots.begin(), member->target_slots.end());
        return slots;
    }
    const expr_node* stored = &node;
    while (stored->kind == node_kind::gather)
        stored = stored->children.back().get();
    slots = node.slots;
    if (stored->kind == node_kind::vector) slots.back().addressed = true;
    return slots;
}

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

void mark_source(expr_node& node) {
    const expr_node& source = *node.children.back();
    for (slot& place : std::span(node.slots).last(source.slots.size())) {
        place.gathered = true;
        place.folded = place.folded || node.kind == node_kind::fold;
    }
    const expr_node& index = *node.children.front();
    const bool is_view = node.kind == node_kind::gather && index.kind == node_kind::call &&
                         index.children.size() == 2 && index.children.front()->kind == node_kind::position &&
                         index.slots.front().role == slot_role::view_position;
    if (is_view && source.kind == node_kind::vector) node.slots.back().role = slot_role::sliced;
}

// Constant memory is small, so only the pointers that a function wants there are put in it.
void mark_constant_pointers(expr_node& call) {
    auto place = call.slots.begin();
    for (std::size_t n = 0; n < call.children.size(); ++n) {
        const bool is_constant = call.function->parameters[n].type->name.starts_with("__constant ");
        for (const auto end = place + std::ssize(call.children[n]->slots); place != end; ++place)
            if (is_constant && place->leaf == node_kind::pointer && place->role == slot_role::plain)
                place->role = slot_role::constant;
    }
}

unsigned own_calls(node_kind kind) {
    constexpr unsigned cost_of_fold = 8;
    if (kind == node_kind::fold) return cost_of_fold;
    return kind == node_kind::builtin || kind == node_kind::call ? 1 : 0;
}

void summarise_children(expr_node& node) {
    const bool is_unary = node.kind == node_kind::prefix || node.kind == node_kind::postfix;
    const bool steps = is_unary && (node.text == "++" || node.text == "--");
    const bool addresses = is_unary && node.text == "&";
    node.calls = own_calls(node.kind);
    node.must_run_once =
        steps || (node.kind == node_kind::builtin && node.text.find("atom") != std::string::npos);
    node.has_effects = steps || lends_writable_address(node);
    node.takes_address = addresses;
    node.has_temporaries = node.kind == node_kind::temporary;
    node.has_folds = node.kind == node_kind::fold;
    node.adapts_to_data = node.kind == node_kind::stencil && !node.function;

    for (const expr& child : node.children) {
        const auto& slots = steps || addresses ? child->target_slots : child->slots;
        node.slots.insert(node.slots.end(), slots.begin(), slots.end());
        node.calls += child->calls;
        for (const auto fact :
             {&expr_node::has_effects, &expr_node::must_run_once, &expr_node::takes_address,
              &expr_node::has_temporaries, &expr_node::has_folds, &expr_node::adapts_to_data})
            node.*fact = node.*fact || *child.*fact;
    }
    if (node.kind == node_kind::gather || node.kind == node_kind::fold) mark_source(node);
    if (node.kind == node_kind::call) mark_constant_pointers(node);
}

expr seal(expr_node node) {
    hasher id;
    id.add(static_cast<unsigned>(node.kind)).add(node.type->id).add(node.text);
    if (node.function) id.add(node.function->id);
    for (const slot& own : node.slots)
        id.add(static_cast<unsigned>(own.role)).add(own.around.width).add(own.around.before);
    for (const expr& child : node.children)
        id.add(child->id);
    node.id = id.finish();
    summarise_children(node);
    node.target_slots = slots_as_target(node);
    return std::make_shared<const expr_node>(std::move(node));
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
    return concat(digits.data(), suffix);
}

/// The value's bits, which the literal's cast turns back into it.
std::string spell_integer(const void* value, std::size_t size) {
    switch (size) {
    case 1: return concat(read_as<std::uint8_t>(value), "u");
    case 2: return concat(read_as<std::uint16_t>(value), "u");
    case 4: return concat(read_as<std::uint32_t>(value), "u");
    default: return concat(read_as<std::uint64_t>(value), "ul");
    }
}

} // namespace

expr make_leaf(node_kind kind, const type_ref& type) {
    return make_leaf(kind, type, slot_role::plain);
}

expr make_leaf(node_kind kind, const type_ref& type, slot_role role, window around) {
    const slot own{.leaf = kind, .type = type.get(), .role = role, .around = around};
    return seal({.kind = kind, .type = type, .slots = {own}});
}

expr make_node(node_kind kind, type_ref type, std::string text, std::vector<expr> children) {
    if (kind == node_kind::cast && children.front()->type->id == type->id) {
        // The device may have promoted the result of these two to int.
        const node_kind inner = children.front()->kind;
        if (inner != node_kind::select && inner != node_kind::builtin) return children.front();
    }
    return seal(
        {.kind = kind, .type = std::move(type), .text = std::move(text), .children = std::move(children)});
}

expr make_call(const function_ref& function, type_ref result, std::vector<expr> arguments) {
    return seal({.kind = node_kind::call,
                 .type = std::move(result),
                 .function = function,
                 .children = std::move(arguments)});
}

expr make_tuple(std::vector<expr> members) {
    std::vector<type_ref> types(members.size());
    std::ranges::transform(members, types.begin(), &expr_node::type);
    return seal({.kind = node_kind::tuple, .type = make_tuple_type(types), .children = std::move(members)});
}

expr make_loop(node_kind kind, type_ref type, function_ref function, std::vector<expr> children) {
    return seal({.kind = kind,
                 .type = std::move(type),
                 .function = std::move(function),
                 .children = std::move(children)});
}

// Each slot gets a tag of its own, since two that merely happen to be equal should not change the kernel.
expr make_tagged(std::size_t number, const expr& value) {
    expr_node tagged = *value;
    tagged.id = hasher().add(value->id).add(number).finish();
    tagged.adapts_to_data = true;
    const std::size_t first_tag =
        std::hash<std::string>()(concat(number, value->slots.size() > 1 ? tagged.id.hex() : ""));
    for (std::size_t n = 0; n < tagged.slots.size(); ++n)
        if (tagged.slots[n].tag == 0)
            tagged.slots[n].tag = tagged.target_slots[n].tag = (first_tag + n) * 2 + 1;
    return std::make_shared<const expr_node>(std::move(tagged));
}

expr make_temporary(std::size_t number, const expr& value) {
    return make_tagged(~number, make_node(node_kind::temporary, value->type, concat(number), {value}));
}

expr make_literal(type_ref type, const void* value) {
    std::string text;
    if (type->kind != type_kind::real)
        text = spell_integer(value, type->size);
    else if (type->size == sizeof(float))
        text = spell_real(read_as<float>(value), "f");
    else
        text = spell_real(read_as<double>(value), "");
    return seal({.kind = node_kind::literal, .type = std::move(type), .text = std::move(text)});
}

} // namespace vex::detail
