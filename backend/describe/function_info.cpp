#include <vexil/compiled/describe/function_info.hpp>

#include "base/build_cache.hpp"
#include "base/text.hpp"

#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

function_ref binary_function(std::string name, const type_ref& result, const type_ref& argument,
                             const std::string& value, operator_facts facts) {
    return make_function({.name = std::move(name),
                          .result = result,
                          .parameters = {{argument, "a"}, {argument, "b"}},
                          .body = formatted("return {};", value),
                          .facts = facts});
}

/// A number within a value, and what to write after the value's name to reach it.
struct member {
    /// The number, as it is computed with.
    std::string in(std::string_view whole) const {
        return stored.kind == type_kind::narrow_real
                   ? formatted("{}_to_float({}{})", stored.name, whole, path)
                   : formatted("{}{}", whole, path);
    }

    bool is_real() const { return stored.kind == type_kind::real || stored.kind == type_kind::narrow_real; }

    const type_info& stored;
    std::string path;
};

void list_members(const type_info& type, const std::string& path, std::vector<member>& found);

void list_array(const field_info& field, std::size_t axis, const std::string& path,
                std::vector<member>& found) {
    if (axis == field.extents.size()) return list_members(*field.type, path, found);
    for (std::size_t i = 0; i < field.extents[axis]; ++i)
        list_array(field, axis + 1, formatted("{}[{}]", path, i), found);
}

void list_members(const type_info& type, const std::string& path, std::vector<member>& found) {
    if (type.kind == type_kind::lanes) {
        for (std::size_t k = 0; k < type.lane_count(); ++k)
            found.push_back({*type.component, formatted("{}.{}", path, lane_name(type, k))});
        return;
    }
    if (type.fields.empty()) found.push_back({type, path});
    for (const field_info& field : type.fields)
        list_array(field, 0, formatted("{}.{}", path, field.name), found);
}

std::string is_below(const member& number, const char* low, const char* high) {
    const std::string x = number.in(low);
    const std::string y = number.in(high);
    return number.is_real() ? formatted("!({} >= {}) && {} == {}", x, y, x, x) : formatted("{} < {}", x, y);
}

function_ref describe_operator(standard_operator which, const type_ref& type) {
    const bool is_number = type->is_arithmetic();
    const operator_facts of_sum{.commutes = is_number || type->component != nullptr, .is_sum = is_number};
    if (which == standard_operator::sum && type->is_complex())
        return make_function(
            {.name = "plus",
             .result = type,
             .parameters = {{type, "a"}, {type, "b"}},
             .body = formatted("{} sum = {{a.x + b.x, a.y + b.y}};\nreturn sum;", type->name),
             .facts = of_sum});
    if (which == standard_operator::sum) return binary_function("plus", type, type, "a + b", of_sum);
    if (which == standard_operator::exact_sum)
        return binary_function("exact_plus", type, type, "a + b", {.commutes = true, .is_exact_sum = true});

    const bool least = which == standard_operator::minimum;
    const std::string choice = formatted("{}{} ? b : a", least ? "b < a" : "b > a",
                                         type->kind == type_kind::real ? " || a != a" : "");
    return binary_function(least ? "minimum" : "maximum", type, type, choice, {.commutes = true});
}

function_ref describe_equality(const type_ref& type) {
    std::vector<member> members;
    list_members(*type, "", members);
    std::vector<std::string> tests(members.size());
    std::ranges::transform(members, tests.begin(), [](const member& each) {
        return formatted("{} == {}", each.in("a"), each.in("b"));
    });
    return binary_function("equal", type_of<bool>(), type, join(tests, " && "), {});
}

function_ref describe_order(direction way, const type_ref& type) {
    const std::vector<type_ref> columns = column_types(type);
    function_info order{
        .name = "order", .result = type_of<bool>(), .parameters = {}, .body = "", .facts = {.order = way}};
    for (const char* side : {"a", "b"})
        for (std::size_t c = 0; c < columns.size(); ++c)
            order.parameters.push_back({columns[c], formatted("{}{}", side, c)});

    std::vector<member> members;
    for (std::size_t c = 0; c < columns.size(); ++c)
        list_members(*columns[c], formatted("{}", c), members);
    const char* low = way == direction::ascending ? "a" : "b";
    const char* high = way == direction::ascending ? "b" : "a";
    for (std::size_t m = 0; m + 1 < members.size(); ++m)
        order.body += formatted("if ({}) return true;\nif ({}) return false;\n",
                                is_below(members[m], low, high), is_below(members[m], high, low));
    order.body += formatted("return {};", is_below(members.back(), low, high));
    return make_function(std::move(order));
}

} // namespace

author author_of(std::string_view instance) {
    const std::string_view type = instance.substr(instance.find("= ") + 2);
    // Compilers write an unnamed namespace in braces or in brackets.
    const bool is_ours =
        type.starts_with("vex::detail::") || type.starts_with("vex::{") || type.starts_with("vex::(");
    return is_ours ? author::library : author::user;
}

function_ref make_function(function_info description) {
    hasher id;
    id.add(description.name).add(description.result->id).add(description.body).add(description.preamble);
    id.add(description.facts.commutes)
        .add(description.facts.is_sum)
        .add(description.facts.order.has_value())
        .add(description.written_by == author::user)
        .add(description.widens_with_zeros)
        .add(description.is_generated)
        .add(description.parameters.size());
    for (const auto& [type, name] : description.parameters)
        id.add(type->id).add(name);
    for (const auto& [alias, function] : description.dependencies)
        id.add(alias).add(function->id);
    for (const auto& [name, type] : description.types)
        id.add(name).add(type->id);
    description.id = id.finish();
    return std::make_shared<const function_info>(std::move(description));
}

function_ref with_narrow_parameter(const function_ref& function, std::size_t position) {
    const auto describe = [&] {
        function_info narrowed = *function;
        narrowed.parameters.at(position).type = type_of<std::uint32_t>();
        return make_function(std::move(narrowed));
    };
    return memoised(describe, function->id, position);
}

std::vector<function_info::parameter> name_parameters(const std::vector<type_ref>& types,
                                                      const std::vector<std::string>& names) {
    std::vector<function_info::parameter> parameters;
    parameters.reserve(types.size());
    for (std::size_t i = 0; i < types.size(); ++i)
        parameters.push_back({types[i], i < names.size() ? names[i] : formatted("prm{}", i + 1)});
    return parameters;
}

std::vector<function_info::dependency> name_dependencies(std::vector<function_info::dependency> spelled) {
    constexpr std::string_view type_prefix = "vex_function_";
    std::vector<function_info::dependency> own_names;
    for (auto& [alias, function] : spelled) {
        alias.erase(0, alias.find('<') == std::string::npos ? alias.find_last_of(":. ") + 1 : alias.size());
        if (alias.starts_with(type_prefix)) alias.erase(0, type_prefix.size());
        if (alias.empty()) alias = function->name;
        if (alias != function->name) own_names.push_back({function->name, function});
    }
    spelled.insert(spelled.end(), own_names.begin(), own_names.end());
    return spelled;
}

function_ref make_operator(standard_operator which, const type_ref& type) {
    return memoised([&] { return describe_operator(which, computed_type(type)); },
                    static_cast<unsigned>(which), type->id);
}

void refuse_exact_plus() {
    throw error(
        "exact_plus: only reductions, reduce_by_key, reduce_by_group, segmented_reduce and folds along "
        "axes can sum exactly; use vex::plus here");
}

function_ref make_equality(const type_ref& type) {
    return memoised([&] { return describe_equality(type); }, type->id);
}

function_ref make_comparison(std::string_view symbol, const type_ref& type) {
    return binary_function("compare", type_of<bool>(), computed_type(type), formatted("a {} b", symbol), {});
}

function_ref make_order(direction way, const type_ref& type) {
    return memoised([&] { return describe_order(way, type); }, static_cast<unsigned>(way), type->id);
}

function_ref make_equivalence(const type_ref& type) {
    std::vector<member> members;
    list_members(*type, "", members);
    std::vector<std::string> tests;
    for (const member& number : members) {
        const std::string both_nan =
            formatted(" || ({0} != {0} && {1} != {1})", number.in("a"), number.in("b"));
        tests.push_back(
            formatted("({} == {}{})", number.in("a"), number.in("b"), number.is_real() ? both_nan : ""));
    }
    return binary_function("equivalent", type_of<bool>(), type, join(tests, " && "), {});
}

function_ref make_hash(const type_ref& type) {
    function_info hash{.name = "hash",
                       .result = type_of<std::uint64_t>(),
                       .parameters = name_parameters(column_types(type), {}),
                       .body = "ulong bits = 0;\n"};
    std::vector<member> members;
    for (const auto& [column, name] : hash.parameters)
        list_members(*column, name, members);
    for (const member& number : members) {
        const std::string x = number.in("");
        // Neither comparison holds for a zero or a NaN.
        const std::string real_bits = formatted("{} < 0 || {} > 0 ? as_{}{}) : 0", x, x,
                                                number.stored.size <= 4 ? "uint(" : "ulong(", x);
        hash.body += formatted("bits = (bits ^ (ulong)({})) * 0x9e3779b97f4a7c15ul;\nbits ^= bits >> 32;\n",
                               number.is_real() ? real_bits : x);
    }
    hash.body += "return bits * 0x9e3779b97f4a7c15ul;";
    return make_function(std::move(hash));
}

bool has_member(const type_ref& type, type_kind kind) {
    return computed_type(type)->kind == kind || (type->component && type->component->kind == kind) ||
           std::ranges::any_of(type->fields,
                               [&](const field_info& field) { return has_member(field.type, kind); });
}

} // namespace vex::detail
