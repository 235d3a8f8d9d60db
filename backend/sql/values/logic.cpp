#include "sql/values/logic.hpp"

#include "generate/function_file.hpp"
#include "sql/values/arithmetic.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"
#include "terms/formula.hpp"

namespace vex::detail::sql {
namespace {

// Below, at or above zero as the integer `a` is to the real `b`, which may not hold it.
constexpr std::string_view exact_difference = "(b >= 9223372036854775808.0 ? -1 : b < -9223372036854775808.0 "
                                              "? 1 : a < (long)b ? -1 : a > (long)b ? 1 : "
                                              "((double)a > b) - ((double)a < b))";

constexpr function_file<> in_functions{"strings/sql_in.cl"};

std::string_view mirrored(std::string_view symbol) {
    return symbol == "<" ? ">" : symbol == ">" ? "<" : symbol == "<=" ? ">=" : symbol == ">=" ? "<=" : symbol;
}

column compare_numbers(std::string_view symbol, const column& a, const column& b) {
    if (a.is_floating() && !b.is_floating()) return compare_numbers(mirrored(symbol), b, a);
    const std::string_view sign = symbol == "=" || symbol == "is" ? "==" : symbol == "<>" ? "!=" : symbol;
    const bool is_inexact = !a.is_floating() && b.is_floating() && !a.bounds.fits_double();
    const std::string test =
        is_inexact ? formatted("{} {} 0", exact_difference, sign) : formatted("a {} b", sign);
    const column x = b.is_floating() && !is_inexact ? cast_to_real(a) : a;
    const column y = b.is_floating() ? cast_to_real(b) : b;
    if (symbol != "is")
        return truth_column(unless_null(type_of<int>(), test, {x, y}), a.nullable || b.nullable);

    const std::string body =
        formatted("const bool no_a = {}, no_b = {};\nreturn (no_a | no_b) ? no_a & no_b : {};",
                  null_test(x, "a"), null_test(y, "b"), test);
    return truth_column(formula(type_of<int>(), body, {{"a", x.items}, {"b", y.items}}), false);
}

/// Numbers come before text, and text before blobs.
int class_of(const column& items) {
    return items.holds == kind::blob ? 2 : items.holds == kind::text ? 1 : 0;
}

column class_where_present(const column& items) {
    return {kind::integer,
            unless_null(type_of<int>(), formatted("{}", class_of(items)), {items}),
            items.nullable,
            {0, 2}};
}

/// Ints that are 0, 1 or NULL.
column truth_of(const column& items) {
    if (items.is_string()) decline("it takes a string as a condition");
    const bool is_truth =
        items.items.type()->id == type_of<int>()->id && items.bounds.hull({0, 1}).span() == 1;
    return is_truth ? items : truth_column(unless_null(type_of<int>(), "a != 0", {items}), items.nullable);
}

/// NULL is negative.
column connect(const column& a, const column& b, const char* with_nulls, const char* without) {
    const bool nullable = a.nullable || b.nullable;
    return truth_column(formula(type_of<int>(), nullable ? with_nulls : without,
                                {{"a", truth_of(a).items}, {"b", truth_of(b).items}}),
                        nullable);
}

term either(const term& condition, const term& a, const term& b) {
    return formula(a.type(), "return condition ? a : b;", {{"condition", condition}, {"a", a}, {"b", b}});
}

range integers_of_both(const column& a, const column& b) {
    const auto has_none = [](const column& each) { return each.is_null() || each.holds == kind::real; };
    return has_none(a) ? b.bounds : has_none(b) ? a.bounds : a.bounds.hull(b.bounds);
}

column choose_between(const term& condition, const column& a, const column& b) {
    if (a.is_null() && b.is_null()) return {};
    const column& typical = a.is_null() ? b : a;
    const bool nullable = a.nullable || b.nullable;
    const range bounds = integers_of_both(a, b);
    if (!a.is_floating() && !b.is_floating()) {
        if (nullable) bounds.require_room_for_null();
        column chosen(typical.holds, either(condition, as_integers(a), as_integers(b)), nullable, bounds);
        chosen.strings = typical.strings;
        return chosen;
    }

    bounds.require_fit_in_double();
    const bool is_real = (a.is_null() || a.holds == kind::real) && (b.is_null() || b.holds == kind::real);
    column chosen(is_real ? kind::real : kind::number, either(condition, as_reals(a), as_reals(b)), nullable,
                  bounds, std::max({a.magnitude, b.magnitude, bounds.magnitude()}));
    const auto is_plain = [](const column& each) { return each.holds != kind::real && !each.wholes; };
    if (!is_real && !(is_plain(a) && is_plain(b)))
        chosen.wholes = either(condition, wholes_of(a), wholes_of(b));
    return chosen;
}

/// Numbers that tell the constants apart among the items, if there are such.
std::optional<std::vector<std::int64_t>> listed_numbers(const column& items,
                                                        const std::vector<column>& constants) {
    const std::vector<std::string>* entries = items.strings ? items.strings->dictionary() : nullptr;
    if (items.holds != kind::integer && entries == nullptr) return std::nullopt;
    std::vector<std::int64_t> numbers;
    for (const column& each : constants) {
        if (!each.constant || each.holds != items.holds) return std::nullopt;
        const value_view wanted = view_of(*each.constant);
        if (entries == nullptr) {
            numbers.push_back(wanted.integer);
            continue;
        }
        const auto found = std::ranges::equal_range(*entries, std::string(wanted.bytes));
        numbers.push_back(found.empty() ? -1 : found.begin() - entries->begin());
    }
    std::ranges::sort(numbers);
    return numbers;
}

} // namespace

bool are_of_one_class(const column& a, const column& b) {
    return a.is_null() || b.is_null() || class_of(a) == class_of(b);
}

void require_same_class(const column& a, const column& b) {
    if (!are_of_one_class(a, b)) decline("it mixes numbers, text or blobs");
}

column compare(const work_range& rows, std::string_view symbol, const column& a, const column& b) {
    if (a.is_null() || b.is_null())
        return symbol == "is" ? negation(truth_column(is_present(a.is_null() ? b : a), false)) : column();
    if (class_of(a) != class_of(b))
        return compare_numbers(symbol, class_where_present(a), class_where_present(b));
    if (!a.is_string()) return compare_numbers(symbol, a, b);
    if (a.constant && !b.constant) return compare(rows, mirrored(symbol), b, a);
    const auto [x, y] = comparable_codes(rows, a, b);
    return compare_numbers(symbol, x, y);
}

std::optional<column> search_among(const work_range& rows, const column& items,
                                   const std::vector<column>& constants) {
    const auto numbers = listed_numbers(items, constants);
    if (!numbers) return std::nullopt;
    const term found = apply_function(in_functions("is_listed"),
                                      {uploaded(rows.queue, *numbers).address(),
                                       scalar_of(static_cast<int>(numbers->size())), items.items});
    return truth_column(unless_null(type_of<int>(), "b", {items, truth_column(found, false)}),
                        items.nullable);
}

column conjunction(const column& a, const column& b) {
    return connect(a, b, "return a == 0 || b == 0 ? 0 : min(a, b);", "return a & b;");
}

column disjunction(const column& a, const column& b) {
    return connect(a, b, "return a == 1 || b == 1 ? 1 : min(a, b);", "return a | b;");
}

column negation(const column& truth) {
    return truth_column(unless_null(type_of<int>(), "!a", {truth_of(truth)}), truth.nullable);
}

term is_true(const column& truth) {
    const term items = truth_of(truth).items;
    return truth.nullable ? formula(type_of<int>(), "return a == 1;", {{"a", items}}) : items;
}

term is_present(const column& items) {
    return formula(type_of<int>(), formatted("return !{};", null_test(items, "a")), {{"a", items.items}});
}

column choose(const work_range& rows, const std::vector<term>& conditions, std::vector<column> values) {
    const auto typical = std::ranges::find(values, false, &column::is_null);
    if (typical == values.end()) return {};
    std::vector<column*> all;
    for (column& each : values) {
        require_same_class(*typical, each);
        all.push_back(&each);
    }
    share_pool(rows, all);

    column chosen = lightened(rows, values.back());
    for (std::size_t n = conditions.size(); n-- > 0;)
        chosen = lightened(rows, choose_between(conditions[n], lightened(rows, values[n]), chosen));
    return chosen;
}

column chosen_from(const work_range& rows, const term& places, const column& source, const column& others) {
    const std::vector<named_term> place{{"place", places}};
    return choose(
        rows, {formula(type_of<int>(), "return place >= 0;", place)},
        {gathered(formula(type_of<row_index>(), "return place < 0 ? 0 : place;", place), source), others});
}

// Of an integer and an equal real, SQLite's min takes the later and its max the earlier.
column extreme_of(const work_range& rows, standard_operator which, const std::vector<column>& operands) {
    column best = operands.front();
    for (const column& next : std::span(operands).subspan(1)) {
        const column stays =
            lightened(rows, compare(rows, which == standard_operator::minimum ? "<" : ">=", best, next));
        best = lightened(rows, null_with(stays, choose(rows, {is_true(stays)}, {best, next})));
    }
    return best;
}

} // namespace vex::detail::sql
