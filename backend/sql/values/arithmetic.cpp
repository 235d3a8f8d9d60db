#include "sql/values/arithmetic.hpp"

#include "terms/formula.hpp"

#include <cmath>

namespace vex::detail::sql {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

std::int64_t exactly(char symbol, std::int64_t a, std::int64_t b) {
    std::int64_t result = 0;
    const bool overflows = symbol == '+'   ? __builtin_add_overflow(a, b, &result)
                           : symbol == '-' ? __builtin_sub_overflow(a, b, &result)
                                           : __builtin_mul_overflow(a, b, &result);
    if (overflows || result == std::numeric_limits<std::int64_t>::min()) decline("an integer may overflow");
    return result;
}

std::int64_t largest_of(const range& bounds) {
    return std::max(exactly('-', 0, bounds.least), bounds.most);
}

range bounds_of(char symbol, const range& a, const range& b) {
    if (symbol == '/') return {a.least >= 0 && b.least >= 0 ? 0 : -largest_of(a), largest_of(a)};
    if (symbol == '%') {
        const std::int64_t largest = std::min(largest_of(a), largest_of(b));
        return {a.least >= 0 ? 0 : -largest, largest};
    }
    const auto [least, most] =
        std::minmax({exactly(symbol, a.least, b.least), exactly(symbol, a.least, b.most),
                     exactly(symbol, a.most, b.least), exactly(symbol, a.most, b.most)});
    return {least, most};
}

column on_integers(char symbol, const column& a, const column& b) {
    const type_ref& type = type_of<std::int64_t>();
    const bool divides = symbol == '/' || symbol == '%';
    const std::string result = formatted("(long)a {} b", std::string(1, symbol));
    return {
        kind::integer,
        unless_null(type, divides ? formatted("b == 0 ? {} : {}", null_text(type), result) : result, {a, b}),
        divides || a.nullable || b.nullable, bounds_of(symbol, a.bounds, b.bounds)};
}

/// A compiler would fuse a product with a later sum, and round once where SQLite rounds twice. It cannot do
/// so if a zero that it does not see has been added already.
term rounded_product(const term& a, const term& b) {
    static const immortal<term> zero{scalar_of(-0.0)}; // its copies share a parameter
    return formula(type_of<double>(), "return fma(a, b, zero);", {{"a", a}, {"b", b}, {"zero", *zero}});
}

term real_operation(char symbol, const term& a, const term& b) {
    if (symbol == '*') return rounded_product(a, b);
    const char* body = symbol == '+'   ? "return a + b;"
                       : symbol == '-' ? "return a - b;"
                                       : "return b == 0 ? NAN : a / b;";
    return formula(type_of<double>(), body, {{"a", a}, {"b", b}});
}

// NULLs are NaNs, and SQLite makes a NULL of every NaN, so both pass through by themselves.
column on_reals(char symbol, const column& a, const column& b) {
    if (symbol == '%') return cast_to_real(on_integers('%', cast_to_integer(a), cast_to_integer(b)));
    const column x = cast_to_real(a);
    const column y = cast_to_real(b);
    const bool is_finite = symbol != '/' && std::isfinite(x.magnitude) && std::isfinite(y.magnitude);
    const double magnitude = symbol == '*' ? x.magnitude * y.magnitude : x.magnitude + y.magnitude;
    return {kind::real,
            real_operation(symbol, x.items, y.items),
            a.nullable || b.nullable || !is_finite,
            {},
            is_finite ? magnitude : unbounded};
}

std::int64_t saturated(double real) {
    return real >= 0x1p63   ? std::numeric_limits<std::int64_t>::max()
           : real > -0x1p63 ? static_cast<std::int64_t>(real)
                            : std::numeric_limits<std::int64_t>::min();
}

} // namespace

column arithmetic(char symbol, const column& a, const column& b) {
    if (a.is_null() || b.is_null()) return {};
    if (a.holds == kind::integer && b.holds == kind::integer) return on_integers(symbol, a, b);
    column result = on_reals(symbol, a, b);
    if (a.holds == kind::real || b.holds == kind::real) return result;

    result.holds = kind::number;
    result.bounds = bounds_of(symbol, a.bounds, b.bounds);
    result.bounds.hull(a.bounds).hull(b.bounds).require_fit_in_double();
    result.wholes = formula(type_of<int>(), "return a & b;", {{"a", wholes_of(a)}, {"b", wholes_of(b)}});
    if (symbol == '/')
        result.items = formula(type_of<double>(), "return is_whole ? trunc(x) : x;",
                               {{"is_whole", *result.wholes}, {"x", result.items}});
    return result;
}

column absolute(const column& numbers) {
    if (numbers.is_null()) return {};
    column result = numbers;
    result.constant.reset();
    result.bounds = {0, largest_of(numbers.bounds)};
    result.items = unless_null(numbers.items.type(), "a < 0 ? -a : a", {numbers});
    return result;
}

partial_column rounded(const column& numbers, int places) {
    column reals = cast_to_real(numbers);
    const std::vector<named_term> arguments{{"a", reals.items}, {"scale", scalar_of(std::pow(10.0, places))}};
    reals.magnitude += 1;
    if (places == 0) {
        reals.items =
            formula(type_of<double>(),
                    "return fabs(a) <= 4503599627370496.0 ? (double)(long)(a + (a < 0 ? -0.5 : 0.5)) : a;",
                    {arguments[0]});
        return {reals, literal_of(0)};
    }

    // SQLite may round the quotient twice, which matters only if it is all but halfway between two doubles.
    const std::string steps =
        "const double scaled = fabs(a) * scale, digits = floor(scaled + 0.5), near = digits / scale;\n";
    reals.items = formula(type_of<double>(), steps + "return copysign(near, a);", arguments);
    return {reals,
            formula(type_of<int>(),
                    steps + "return a == a && !(0.5 - fabs(scaled - digits) > scaled * 1e-14 &&\n"
                            "                   near + fma(-near, scale, digits) / scale * 1.001 == near);",
                    arguments)};
}

column cast_to_real(const column& numbers) {
    if (numbers.is_null()) return {};
    return {kind::real,
            as_reals(numbers),
            numbers.nullable,
            {},
            numbers.is_floating() ? numbers.magnitude : numbers.bounds.magnitude()};
}

column cast_to_integer(const column& numbers) {
    if (!numbers.is_floating()) return numbers;
    const range bounds{saturated(-numbers.magnitude), saturated(numbers.magnitude)};
    const column reals = cast_to_real(numbers);

    // The least integer would read as NULL.
    if (numbers.nullable) bounds.require_room_for_null();
    const type_ref& type = type_of<std::int64_t>();
    const std::string clamped = formatted(
        "a >= 9223372036854775808.0 ? 9223372036854775807L : a > -9223372036854775808.0 ? (long)a : {}",
        null_text(type));
    return {kind::integer, unless_null(type, clamped, {reals}), numbers.nullable, bounds};
}

} // namespace vex::detail::sql
