#include "sql/values/column.hpp"

#include "terms/formula.hpp"

#include <cmath>

namespace vex::detail::sql {

void range::require_fit_in_double() const {
    if (!fits_double()) decline("integers of more than 53 bits are mixed with reals");
}

void range::require_room_for_null() const {
    if (least == std::numeric_limits<std::int64_t>::min()) decline("an integer may be the least of all");
}

column::column() : column(kind::null, literal_of(std::numeric_limits<std::int32_t>::min()), true) {}

column::column(kind of, term values, bool may_be_null, range integers, double largest)
    : holds(of), items(std::move(values)), nullable(may_be_null), bounds(integers), magnitude(largest) {}

column constant_column(const value& item) {
    const value_view facts = view_of(item);
    column same;
    if (facts.type == storage_class::null) return same;
    if (facts.is_string())
        same = {facts.type == storage_class::text ? kind::text : kind::blob, scalar_of(row_index{0}), false};
    else if (facts.type == storage_class::integer)
        same = {kind::integer, scalar_of(facts.integer), false, {facts.integer, facts.integer}};
    else
        same = {kind::real, scalar_of(facts.real), false, {}, std::abs(facts.real)};
    same.constant = item;
    return same;
}

column truth_column(term items, bool nullable) {
    return {kind::integer, std::move(items), nullable, {0, 1}};
}

term items_of(const untyped_vector& vector) {
    return with_shared_loads(vector.items());
}

term row_numbers(std::size_t size, std::size_t first) {
    return converted(type_of<row_index>(), indices(size, first));
}

std::string null_text(const type_ref& type) {
    if (type->kind == type_kind::real) return "NAN";
    return formatted("(-{}{} - 1)", (std::uint64_t{1} << (8 * type->size - 1)) - 1,
                     type->size == 8 ? "L" : "");
}

std::string null_test(const column& items, std::string_view name) {
    if (!items.nullable) return "false";
    if (items.is_floating()) return formatted("({} != {})", name, name);
    return formatted("({} == {})", name, null_text(items.items.type()));
}

term unless_null(const type_ref& type, std::string_view expression, const std::vector<column>& operands) {
    std::vector<named_term> arguments;
    std::vector<std::string> tests;
    for (const column& operand : operands) {
        arguments.push_back({arguments.empty() ? "a" : "b", operand.items});
        if (operand.nullable) tests.push_back(null_test(operand, arguments.back().name));
    }
    const std::string guard =
        tests.empty() ? "" : formatted("({}) ? {} : ", join(tests, " | "), null_text(type));
    return formula(type, formatted("return {}({})({});", guard, type->name, expression), arguments);
}

column null_with(const column& other, column items) {
    if (!other.nullable || items.is_null()) return items;
    items.bounds.require_room_for_null();
    const type_ref type = items.items.type();
    items.items = formula(type, formatted("return {} ? {} : x;", null_test(other, "a"), null_text(type)),
                          {{"a", other.items}, {"x", items.items}});
    items.nullable = true;
    items.constant.reset();
    return items;
}

term as_integers(const column& numbers) {
    const type_ref& type = type_of<std::int64_t>();
    const bool is_plain = !numbers.nullable || numbers.items.type()->id == type->id;
    return is_plain ? converted(type, numbers.items) : unless_null(type, "a", {numbers});
}

term as_reals(const column& numbers) {
    const type_ref& type = type_of<double>();
    if (numbers.constant && numbers.holds == kind::integer)
        return scalar_of(static_cast<double>(numbers.bounds.least));
    const bool is_plain = !numbers.nullable || numbers.is_floating();
    return is_plain ? converted(type, numbers.items) : unless_null(type, "a", {numbers});
}

term wholes_of(const column& numbers) {
    if (numbers.holds != kind::number) return literal_of(numbers.holds == kind::real ? 0 : 1);
    if (numbers.wholes) return *numbers.wholes;
    return formula(type_of<int>(), "return x == trunc(x);", {{"x", numbers.items}});
}

column gathered(const term& index, const column& source) {
    column chosen = source;
    if (source.constant || source.is_null()) return chosen;
    chosen.items = gather_term(index, source.items);
    if (source.wholes) chosen.wholes = gather_term(index, *source.wholes);
    return chosen;
}

column looked_up(const column& index, const column& source) {
    if (!index.nullable || source.is_null()) return gathered(index.items, source);
    return null_with(
        index,
        gathered(formula(type_of<row_index>(), "return i < 0 ? 0 : i;", {{"i", index.items}}), source));
}

} // namespace vex::detail::sql
