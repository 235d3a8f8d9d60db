#include "generate/step_writer.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {

bool chooses(const expr_node& step) {
    return step.kind == node_kind::select ||
           (step.kind == node_kind::infix && (step.text == "&&" || step.text == "||") &&
            step.children[0]->type->is_arithmetic() && step.children[1]->type->is_arithmetic());
}

bool divides_integers(const expr_node& step) {
    const type_info& number = step.type->component ? *step.type->component : *step.type;
    return step.kind == node_kind::infix && (step.text == "/" || step.text == "%") &&
           number.is_arithmetic() && number.kind != type_kind::real;
}

bool may_write(const expr_node& step) {
    return step.has_effects || (step.kind == node_kind::call &&
                                std::ranges::any_of(step.function->parameters, [](const auto& each) {
                                    return is_writable_pointer(*each.type);
                                }));
}

std::string member_path(const type_info& whole, std::size_t offset) {
    if (whole.kind == type_kind::lanes)
        return formatted(".{}", lane_name(whole, offset / whole.component->size));
    const field_info& field =
        *std::ranges::find_if(whole.fields, [&](const field_info& each) { return offset < each.end(); });
    std::string subscripts;
    std::size_t index = (offset - field.offset) / field.type->size;
    for (auto extent = field.extents.rbegin(); extent != field.extents.rend(); index /= *extent++)
        subscripts.insert(0, formatted("[{}]", index % *extent));
    return formatted(".{}{}", field.name, subscripts);
}

std::string zero_of(const type_info& type) {
    if (type.kind == type_kind::lanes) return formatted("(({})(({})0))", type.name, type.component->name);
    const type_info* first = &type;
    while (!first->fields.empty())
        first = first->fields.front().type.get();
    if (first->kind == type_kind::narrow_real) return "{}"; // no number converts to one
    return type.is_arithmetic() ? "0" : "{0}";
}

std::string step_writer::write(const expr_node& value, std::size_t slot) {
    switch (value.kind) {
    case node_kind::scalar:
    case node_kind::position:
    case node_kind::pointer: return leaf(value, slot);
    case node_kind::parameter: return input(std::stoul(value.text));
    case node_kind::literal: return formatted("(({}){})", names_.type(*value.type), value.text);
    case node_kind::unchecked:
    case node_kind::temporary: return write_child(value, 0, slot);
    case node_kind::cast:
        return names_.converted(write_child(value, 0, slot), *value.children[0]->type, *value.type,
                                conversion::cast);
    case node_kind::select: {
        const auto [condition, then, otherwise] = write_choice(value, slot);
        return formatted("({} ? {} : {})", condition, then, otherwise);
    }
    case node_kind::builtin:
    case node_kind::call: return write_call(value, slot);
    case node_kind::infix: return write_infix(value, slot);
    case node_kind::prefix:
        if (value.dereferences() || value.takes_address || value.has_effects) break;
        return formatted("({}{})", value.text, write_child(value, 0, slot));
    case node_kind::subscript:
        if (value.children[0]->kind != node_kind::pointer) break;
        return item(slot, *value.children[1], write_child(value, 1, slot));
    default: break;
    }
    throw error("symbolic values combine with numbers, built-ins, user functions and a vector's items, as in "
                "x[i]; not with whole vectors, views or sums of addresses");
}

step_choice step_writer::write_choice(const expr_node& value, std::size_t slot) {
    const std::string condition = write_child(value, 0, slot) + " != 0";
    if (value.kind == node_kind::select)
        return {condition, write_child_as(value, 1, slot, *value.type),
                write_child_as(value, 2, slot, *value.type)};
    const std::string second = write_child(value, 1, slot) + " != 0";
    return value.text == "&&" ? step_choice{condition, second, "0"} : step_choice{condition, "1", second};
}

std::string step_writer::write_child(const expr_node& value, std::size_t number, std::size_t slot) {
    for (std::size_t earlier = 0; earlier < number; ++earlier)
        slot += value.children[earlier]->slots;
    return write(*value.children[number], slot);
}

std::string step_writer::write_child_as(const expr_node& value, std::size_t number, std::size_t slot,
                                        const type_info& wanted) {
    return names_.converted(write_child(value, number, slot), *value.children[number]->type, wanted,
                            conversion::implicit);
}

// As in OpenCL C, a shift takes the low bits of its count.
std::string step_writer::write_infix(const expr_node& value, std::size_t slot) {
    const std::string left = write_child(value, 0, slot);
    const std::string right = write_child(value, 1, slot);
    if ((value.text == "<<" || value.text == ">>") && value.type->is_arithmetic())
        return formatted("({} {} ({} & {}))", left, value.text, right, 8 * value.type->size - 1);
    return formatted("({} {} {})", left, value.text, right);
}

std::string step_writer::write_call(const expr_node& call, std::size_t slot) {
    std::vector<std::string> arguments;
    for (std::size_t n = 0; n < call.children.size(); ++n) {
        const type_info& wanted =
            call.function ? *call.function->parameters[n].type : *call.children[n]->type;
        if (wanted.name.starts_with("__constant "))
            throw error(
                formatted("{} takes a constant_ptr, so it cannot be called on symbolic values; let it "
                          "take a plain pointer",
                          call.function->name));
        arguments.push_back(write_child_as(call, n, slot, wanted));
    }
    const std::string text = formatted("{}({})", call.function ? names_.function(call.function) : call.text,
                                       join(arguments, ", "));

    // OpenCL's abs returns an unsigned type, and CUDA's does not.
    return call.text == "abs" ? formatted("(({}){})", names_.type(*call.type), text) : text;
}

} // namespace vex::detail
