#include "sql/run/evaluator.hpp"

#include "sql/run/functions.hpp"
#include "sql/values/arithmetic.hpp"
#include "sql/values/logic.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"

namespace vex::detail::sql {
namespace {

constexpr std::size_t longest_compared_list = 8;

bool is_numeric(affinity prefers) {
    return prefers == affinity::numeric || prefers == affinity::integer || prefers == affinity::real;
}

/// Whether its dictionary shows that no item reads as a number. In a date, a dash follows a digit.
bool has_no_numerals(const column& texts) {
    const auto is_no_numeral = [](std::string_view text) {
        const auto ends_year = [](char a, char b) { return a >= '0' && a <= '9' && b == '-'; };
        text = text.substr(0, text.find('\0'));
        return text.find_first_not_of("0123456789.+-eE \t\n\v\f\r") != std::string_view::npos ||
               std::ranges::adjacent_find(text, ends_year) != text.end();
    };
    const std::vector<std::string>* entries = texts.strings ? texts.strings->dictionary() : nullptr;
    return entries != nullptr && std::ranges::all_of(*entries, is_no_numeral);
}

column first_true(const std::vector<column>& operands, const work_range& rows) {
    std::vector<term> conditions;
    std::vector<column> values;
    for (std::size_t n = 0; n + 1 < operands.size(); n += 2) {
        conditions.push_back(is_true(operands[n]));
        values.push_back(operands[n + 1]);
    }
    values.push_back(operands.back());
    return choose(rows, conditions, std::move(values));
}

column first_present(std::vector<column> operands, const work_range& rows) {
    std::vector<term> conditions;
    while (conditions.size() + 1 < operands.size() && operands[conditions.size()].nullable)
        conditions.push_back(is_present(operands[conditions.size()]));
    operands.resize(conditions.size() + 1);
    const bool nullable = operands.back().nullable;
    column chosen = choose(rows, conditions, std::move(operands));
    chosen.nullable = nullable;
    return chosen;
}

std::optional<column> prefix(std::string_view symbol, const column& operand) {
    if (symbol == "+") return operand;
    if (operand.is_string() || symbol == "~") return std::nullopt;
    return symbol == "not" ? negation(operand) : arithmetic('-', constant_column(0), operand);
}

std::optional<column> cast(std::string_view type, const column& operand) {
    if (operand.is_null() || (type == "text" && operand.holds == kind::text) ||
        (type == "blob" && operand.holds == kind::blob))
        return operand;
    if (operand.is_string() || type == "text" || type == "blob") return std::nullopt;
    return type == "real" ? cast_to_real(operand) : type == "integer" ? cast_to_integer(operand) : operand;
}

} // namespace

bool is_comparison(const node& operation) {
    return operation.shape == form::infix &&
           is_among(operation.word, {"=", "<>", "<", "<=", ">", ">=", "is"});
}

bool is_only_listed(const node& operation) {
    if (operation.shape != form::call)
        return operation.shape == form::infix && is_among(operation.word, {"||", "&", "|", "<<", ">>"});
    return !is_everyday_function(operation.word) &&
           !is_among(operation.word, {"coalesce", "ifnull", "iif", "nullif", "abs", "min", "max", "like"});
}

void decline_conversion() {
    decline("a comparison converts a column between text and numbers");
}

column evaluator::operator()(const node& expression, const relation& rows) {
    if (expression.is_constant()) return constant_column(constant(expression));
    if (const auto known = rows.columns.find(expression.text); known != rows.columns.end())
        return known->second;

    const std::vector<column> operands = (*this)(expression.operands, rows);
    if (expression.shape == form::subquery)
        return lightened(rows.all(), subqueries_(expression, operands, rows));
    const std::optional<column> result = on_device(expression, operands, rows.all());
    return lightened(rows.all(), result ? *result : function_result(sqlite_, {expression, operands, rows}));
}

std::vector<column> evaluator::operator()(const std::vector<node_ref>& expressions, const relation& rows) {
    std::vector<column> columns;
    columns.reserve(expressions.size());
    for (const node_ref& each : expressions)
        columns.push_back((*this)(*each, rows));
    return columns;
}

void evaluator::filter(relation& rows, const node& condition) {
    rows.restrict_to(is_true((*this)(condition, rows)));
}

// A mixed affinity might be any, so it is safe only where none would change anything.
column evaluator::converted_for(const side& own, const side& other) {
    const column& items = own.items;
    const bool is_unsure = other.prefers == affinity::mixed;
    if (is_unsure && !are_of_one_class(items, other.items)) decline_conversion();
    const bool to_number =
        (is_numeric(other.prefers) || is_unsure) && !is_numeric(own.prefers) && items.holds == kind::text;
    const bool to_text =
        other.prefers == affinity::text && own.prefers == affinity::none && !items.is_string();
    if ((!to_number && !to_text) || items.is_null() || other.items.is_null()) return items;
    if (to_number && has_no_numerals(items)) return items;
    if (!items.constant) decline_conversion();
    const value changed = to_text ? sqlite_.evaluate("CAST(?1 AS TEXT)", {*items.constant})
                                  : sqlite_.with_numeric_affinity(std::get<std::string>(*items.constant));
    if (is_unsure && changed != *items.constant) decline_conversion();
    return constant_column(changed);
}

std::pair<column, column> evaluator::comparable(const side& a, const side& b) {
    return {converted_for(a, b), converted_for(b, a)};
}

std::optional<column> evaluator::on_device(const node& operation, const std::vector<column>& operands,
                                           const work_range& rows) {
    switch (operation.shape) {
    case form::prefix: return prefix(operation.word, operands[0]);
    case form::infix: return infix(operation, operands[0], operands[1], rows);
    case form::in_list:
        return in_list({operands[0], operation.operands[0]->prefers}, {operands.begin() + 1, operands.end()},
                       rows);
    case form::choice: return first_true(operands, rows);
    case form::cast: return cast(operation.word, operands[0]);
    case form::call: return call(operation, operands, rows);
    default: decline("a column or an aggregate is out of place");
    }
}

std::optional<column> evaluator::infix(const node& operation, const column& a, const column& b,
                                       const work_range& rows) {
    const std::string& symbol = operation.word;
    if (is_comparison(operation)) {
        const auto [x, y] =
            comparable({a, operation.operands[0]->prefers}, {b, operation.operands[1]->prefers});
        return compare(rows, symbol, x, y);
    }
    if (a.is_string() || b.is_string()) return std::nullopt;
    if (symbol == "and") return conjunction(a, b);
    if (symbol == "or") return disjunction(a, b);
    if (is_among(symbol, {"+", "-", "*", "/", "%"})) return arithmetic(symbol[0], a, b);
    return std::nullopt;
}

std::optional<column> evaluator::call(const node& operation, const std::vector<column>& operands,
                                      const work_range& rows) {
    const std::string& function = operation.word;
    if (function == "coalesce" || function == "ifnull") return first_present(operands, rows);
    if (function == "iif" && operands.size() == 3) return first_true(operands, rows);
    if (function == "nullif")
        return first_true({lightened(rows, compare(rows, "=", operands[0], operands[1])), {}, operands[0]},
                          rows);
    if (function == "abs" && !operands[0].is_string()) return absolute(operands[0]);
    const auto is_like_all = [&](const column& one) {
        return std::ranges::all_of(operands,
                                   [&](const column& other) { return are_of_one_class(one, other); });
    };
    if ((function == "min" || function == "max") && std::ranges::all_of(operands, is_like_all))
        return extreme_of(rows, function == "min" ? standard_operator::minimum : standard_operator::maximum,
                          operands);
    return function == "like" ? like(operands, rows) : std::nullopt;
}

std::optional<column> evaluator::like(const std::vector<column>& operands, const work_range& rows) {
    const auto text_of = [](const column& each) {
        return each.constant ? std::get_if<std::string>(&*each.constant) : nullptr;
    };
    const std::string* pattern = text_of(operands[0]);
    const column& text = operands[1];
    if (pattern == nullptr || text.holds != kind::text || !text.strings) return std::nullopt;

    // SQLite searches for U+0080 as if it were one byte.
    if (pattern->find("\xc2\x80") != std::string::npos) return std::nullopt;
    sqlite_.evaluate("'' LIKE ?1", {*pattern}); // it refuses a pattern that is too long
    if (operands.size() == 2) return matches(rows, text, *pattern, 0);

    const std::string* escape = text_of(operands[2]);
    const bool is_plain =
        escape != nullptr && escape->size() == 1 && escape->find_first_of("\\!#$^|/@~") == 0;
    return is_plain ? std::optional(matches(rows, text, *pattern, escape->front())) : std::nullopt;
}

column evaluator::in_list(const side& item, std::vector<column> list, const work_range& rows) {
    for (column& listed : list)
        listed = converted_for({listed, affinity::none}, item);
    if (list.size() > longest_compared_list)
        if (const auto found = search_among(rows, item.items, list)) return *found;

    std::optional<column> any;
    for (const column& listed : list) {
        const column same = lightened(rows, compare(rows, "=", item.items, listed));
        any = any ? lightened(rows, disjunction(*any, same)) : same;
    }
    return *any;
}

} // namespace vex::detail::sql
