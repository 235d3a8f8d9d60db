#include <vexil/detail/function_info.hpp>

#include "core/concat.hpp"

#include <vexil/error.hpp>
#include <vexil/types.hpp>

namespace vex::detail {
namespace {

function_ref binary_function(std::string name, const type_ref& result, const type_ref& argument,
                             const std::string& value, operator_facts facts) {
    return make_function({.name = std::move(name),
                          .result = result,
                          .parameters = {{argument, "a"}, {argument, "b"}},
                          .body = concat("return ", value, ";"),
                          .facts = facts});
}

/// Adds `a PATH == b PATH` for each number within a value of `type`.
void compare_members(const type_info& type, const std::string& path, std::vector<std::string>& tests);

void compare_array(const field_info& field, std::size_t axis, const std::string& path,
                   std::vector<std::string>& tests) {
    if (axis == field.extents.size()) return compare_members(*field.type, path, tests);
    for (std::size_t i = 0; i < field.extents[axis]; ++i)
        compare_array(field, axis + 1, concat(path, "[", i, "]"), tests);
}

void compare_members(const type_info& type, const std::string& path, std::vector<std::string>& tests) {
    if (type.fields.empty()) tests.push_back(concat("a", path, " == b", path));
    for (const field_info& field : type.fields)
        compare_array(field, 0, concat(path, ".", field.name), tests);
}

} // namespace

function_ref make_function(function_info description) {
    hasher id;
    id.add(description.name).add(description.result->id).add(description.body).add(description.preamble);
    id.add(description.facts.commutes).add(description.facts.is_sum).add(description.parameters.size());
    for (const auto& [type, name] : description.parameters)
        id.add(type->id).add(name);
    for (const auto& [alias, function] : description.dependencies)
        id.add(alias).add(function->id);
    description.id = id.finish();
    return std::make_shared<const function_info>(std::move(description));
}

std::vector<function_info::parameter> name_parameters(const std::vector<type_ref>& types,
                                                      const std::vector<std::string>& names) {
    std::vector<function_info::parameter> parameters;
    parameters.reserve(types.size());
    for (std::size_t i = 0; i < types.size(); ++i)
        parameters.push_back({types[i], i < names.size() ? names[i] : concat("prm", i + 1)});
    return parameters;
}

function_ref make_operator(standard_operator which, const type_ref& type) {
    const bool is_number = type->is_arithmetic();
    if (which == standard_operator::sum)
        return binary_function("plus", type, type, "a + b", {.commutes = is_number, .is_sum = is_number});

    const bool least = which == standard_operator::minimum;
    const std::string choice =
        concat(least ? "b < a" : "b > a", type->kind == type_kind::real ? " || a != a" : "", " ? b : a");
    return binary_function(least ? "minimum" : "maximum", type, type, choice, {.commutes = true});
}

function_ref make_equality(const type_ref& type) {
    std::vector<std::string> tests;
    compare_members(*type, "", tests);
    return binary_function("equal", type_of<bool>(), type, join(tests, " && "), {});
}

} // namespace vex::detail
