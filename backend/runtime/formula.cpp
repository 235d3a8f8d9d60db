#include "runtime/formula.hpp"

namespace vex::detail {

term apply_function(const function_ref& function, const std::vector<term>& arguments) {
    std::vector<expr> structures;
    std::vector<operand> operands;
    for (const term& argument : arguments) {
        structures.push_back(argument.structure);
        operands.insert(operands.end(), argument.operands.begin(), argument.operands.end());
    }
    return {make_call(function, function->result, std::move(structures)), std::move(operands)};
}

term formula(const type_ref& result, std::string body, const std::vector<named_term>& arguments) {
    function_info function{.name = "formula", .result = result, .parameters = {}, .body = std::move(body)};
    std::vector<term> values;
    for (const auto& [name, value] : arguments) {
        function.parameters.push_back({value.type(), name});
        values.push_back(value);
    }
    return apply_function(make_function(std::move(function)), values);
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

} // namespace vex::detail
