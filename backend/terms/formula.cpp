#include "terms/formula.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace vex::detail {

term apply_function(const callable& called, std::vector<term> arguments) {
    if (called.captures.structure)
        std::ranges::move(columns_of(called.captures), std::back_inserter(arguments));
    return combine({.kind = node_kind::call, .type = called->result, .function = called.function}, arguments);
}

term formula(const type_ref& result, std::string body, const std::vector<named_term>& arguments) {
    function_info function{.name = "formula", .result = result, .parameters = {}, .body = std::move(body)};
    std::vector<term> values;
    for (const auto& [name, value] : arguments) {
        function.parameters.push_back({value.type(), name});
        values.push_back(value);
    }
    return apply_function(make_function(std::move(function)), std::move(values));
}

callable weak_order(const callable& order) {
    std::vector<function_info::parameter> parameters = order->parameters;
    std::vector<std::string> swapped;
    swapped.reserve(parameters.size());
    for (auto& [type, name] : parameters)
        name = swapped.emplace_back(formatted("key{}", swapped.size()));
    const auto keys = std::span(swapped).first(swapped.size() - order.captures.operands.size());
    std::ranges::rotate(keys, keys.begin() + std::ssize(keys) / 2);
    return {make_function({.name = "weak_order",
                           .result = type_of<bool>(),
                           .parameters = std::move(parameters),
                           .body = formatted("return !strict_order({});", join(swapped, ", ")),
                           .dependencies = {{"strict_order", order.function}}}),
            order.captures};
}

term converted(const type_ref& type, term source) {
    source.structure = make_node(node_kind::cast, type, "", {source.structure});
    return source;
}

term storable(const term& source) {
    std::vector<term> columns = columns_of(source);
    for (term& column : columns)
        if (column.type()->kind == type_kind::boolean) column = converted(type_of<int>(), column);
    return join_columns(columns);
}

term indices(std::size_t size, std::uint64_t first) {
    term numbers = position_term(first);
    std::get<position_data>(numbers.operands.front().data).length = size;
    return numbers;
}

} // namespace vex::detail
