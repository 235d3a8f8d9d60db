#include <vexil/compiled/describe/complex_info.hpp>

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <array>

namespace vex::detail {
namespace {

/// The parameters are `a` and `b`, and `real` is the type of a part.
struct complex_formula {
    std::string_view name;
    std::string_view shape; ///< for each parameter, `c` if it is complex and `r` if it is real
    std::string_view value; ///< the result, or its two parts
    std::string_view steps{};
    std::string_view later_steps{};
};

// Powers of two bring both operands to where their products neither overflow nor vanish, which rounds
// nothing.
constexpr std::string_view complex_division = R"(
    const real limit = sizeof(real) == 4 ? 0x1p50f : (real)0x1p90f * 0x1p120f * 0x1p120f * 0x1p120f;
    const real up = sizeof(real) == 4 ? 0x1p90f : limit * 0x1p75f * 0x1p75f, down = 1 / up;
    const real size_a = fmax(fabs(a.x), fabs(a.y)), size_b = fmax(fabs(b.x), fabs(b.y));
    const real scale_a = size_a > limit ? down : size_a < 1 / limit ? up : 1;
    const real scale_b = size_b > limit ? down : size_b < 1 / limit ? up : 1;
    const real undo_a = scale_a == scale_b || scale_a == 1 ? 1 : scale_a == up ? down : up;
    const real undo_b = scale_a == scale_b ? 1 : scale_b;
    a.x *= scale_a; a.y *= scale_a; b.x *= scale_b; b.y *= scale_b;
    const real square = b.x * b.x + b.y * b.y;)";

// The larger part of the root comes from a sum, which cannot cancel, and the smaller from the larger.
constexpr std::string_view complex_root = R"(
    const bool is_large = fabs(a.x) > 1 || fabs(a.y) > 1;
    const real scale = is_large ? 0.25f : 0x1p60f;
    const real larger =
        sqrt((fabs(a.x) * scale + hypot(a.x * scale, a.y * scale)) / 2) * (is_large ? 2 : 0x1p-30f);
    const real smaller = larger == 0 ? 0 : fabs(a.y) / (2 * larger);)";

// The logarithm of the modulus is twos * log(2) + rest. The rest is small, and keeps its digits near 1.
constexpr std::string_view complex_logarithm = R"(
    const bool is_steep = fabs(a.y) > fabs(a.x);
    const real longer = fabs(is_steep ? a.y : a.x), shorter = fabs(is_steep ? a.x : a.y);
    int twos;
    if (frexp(longer, &twos) < 0.707f) --twos;
    const real along = ldexp(longer, -twos), across = ldexp(shorter, -twos);
    const real rest = log1p((along - 1) * (along + 1) + across * across) / 2;)";

// The power is exp(b * log(a)), which magnifies the product's error by the product's size. So both parts of
// the logarithm, and then of the product, are kept as a rounded value and what rounding took from it. The
// leading digits of log(2) and of pi / 2 are few enough to be multiplied exactly.
constexpr std::string_view complex_power = R"(
    const real side = copysign((real)1, a.y), lean = atan2(across, along);
    const real quarters = side * (is_steep ? 1 : a.x < 0 ? 2 : 0);
    const real heads[2] = {twos * (real)0x1.62e4p-1f, quarters * 0x1.921ep0f};
    const real tails[2] = {rest + twos * (real)1.4286068203094172321e-6,
                           side * (is_steep == (a.x < 0) ? lean : -lean) + quarters * (real)2.6063123021619231322e-5};
    real logs[2], logs_lost[2], products[2], products_lost[2];
    for (int k = 0; k < 2; ++k) {
        logs[k] = heads[k] + tails[k];
        logs_lost[k] = heads[k] - logs[k] + tails[k];
    }
    for (int k = 0; k < 2; ++k) {
        // A plain product might be fused with the sum.
        const real other = k == 0 ? -b.y : b.y;
        const real p = fma(b.x, logs[k], (real)0), q = fma(other, logs[1 - k], (real)0);
        products[k] = p + q;
        const real from_q = products[k] - p;
        products_lost[k] = (p - (products[k] - from_q)) + (q - from_q) + fma(b.x, logs[k], -p) +
                           fma(other, logs[1 - k], -q) + b.x * logs_lost[k] + other * logs_lost[1 - k];
        if (!(fabs(products_lost[k]) < 1)) products_lost[k] = 0;
    }
    const real rough_cosine = cos(products[1]), rough_sine = sin(products[1]);
    const real lost_cosine = cos(products_lost[1]), lost_sine = sin(products_lost[1]);
    const real cosine = longer == 0 ? 1 : rough_cosine * lost_cosine - rough_sine * lost_sine;
    const real sine = longer == 0 ? 0 : rough_sine * lost_cosine + rough_cosine * lost_sine;
    const real root = longer == 0 ? pow((real)0, b.x) : exp(products[0] / 2);
    const real size = longer == 0 ? 1 : root * exp(products_lost[0]);)";

// A real function that grows may overflow where its product with a sine or a cosine does not. Near that
// point, it is therefore applied as two factors.
constexpr std::string_view complex_exponential = R"(
    const bool is_large = a.x > (sizeof(real) == 4 ? 80 : 700);
    const real size = exp(is_large ? a.x / 2 : a.x), root = is_large ? size : 1;)";

constexpr std::string_view complex_wave = R"(
    const bool is_large = fabs(growing) > (sizeof(real) == 4 ? 80 : 700);
    const real root = is_large ? exp(fabs(growing) / 2) : 1;
    const real even = is_large ? root / 2 : cosh(growing);
    const real odd = is_large ? copysign(root / 2, growing) : sinh(growing);
#define TIMES_SINE(factor) (turning == 0 ? copysign((real)1, factor) * turning : (factor) * sin(turning) * root)
#define TIMES_COSINE(factor) ((factor) * cos(turning) * root)
)";
constexpr std::string_view hyperbolic = "const real growing = a.x, turning = a.y;";
constexpr std::string_view circular = "const real growing = a.y, turning = a.x;";

// A real operand for which there is no row is made complex.
constexpr auto complex_formulas = std::to_array<complex_formula>({
    {"+", "cr", "a.x + b, a.y"},
    {"+", "rc", "a + b.x, b.y"},
    {"+", "cc", "a.x + b.x, a.y + b.y"},
    {"-", "cr", "a.x - b, a.y"},
    {"-", "rc", "a - b.x, -b.y"},
    {"-", "cc", "a.x - b.x, a.y - b.y"},
    {"*", "cr", "a.x * b, a.y * b"},
    {"*", "rc", "a * b.x, a * b.y"},
    {"*", "cc", "a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x"},
    {"/", "cr", "a.x / b, a.y / b"},
    {"/", "cc",
     "(a.x * b.x + a.y * b.y) / square * undo_a * undo_b, (a.y * b.x - a.x * b.y) / square * undo_a * undo_b",
     complex_division},
    {"==", "cc", "a.x == b.x && a.y == b.y"},
    {"!=", "cc", "a.x != b.x || a.y != b.y"},
    {"+", "c", "a.x, a.y"},
    {"-", "c", "-a.x, -a.y"},
    {"real", "c", "a.x"},
    {"imag", "c", "a.y"},
    {"conj", "c", "a.x, -a.y"},
    {"abs", "c", "hypot(a.x, a.y)"},
    {"arg", "c", "atan2(a.y, a.x)"},
    {"norm", "c", "a.x * a.x + a.y * a.y"},
    {"polar", "rr", "a * cos(b), a * sin(b)"},
    {"make_complex", "rr", "a, b"},
    {"exp", "c", "size * cos(a.y) * root, a.y == 0 ? a.y : size * sin(a.y) * root", complex_exponential},
    {"log", "c", "twos * (real)0.69314718055994530942 + rest, atan2(a.y, a.x)", complex_logarithm},
    {"sqrt", "c", "a.x < 0 ? smaller : larger, copysign(a.x < 0 ? larger : smaller, a.y)", complex_root},
    {"pow", "cc", "size * cosine * root, sine == 0 ? sine : size * sine * root", complex_logarithm,
     complex_power},
    {"sin", "c", "TIMES_SINE(even), TIMES_COSINE(odd)", circular, complex_wave},
    {"cos", "c", "TIMES_COSINE(even), -TIMES_SINE(odd)", circular, complex_wave},
    {"sinh", "c", "TIMES_COSINE(odd), TIMES_SINE(even)", hyperbolic, complex_wave},
    {"cosh", "c", "TIMES_COSINE(even), TIMES_SINE(odd)", hyperbolic, complex_wave},
});

function_ref make_complex_function(const complex_formula& formula, const type_ref& result,
                                   const type_ref& part, const std::vector<type_ref>& parameters) {
    const std::string ending =
        result->is_complex()
            ? formatted("const {} result = {{{}}};\n    return result;", result->name, formula.value)
            : formatted("return {};", formula.value);
    return make_function({.name = "complex",
                          .result = result,
                          .parameters = name_parameters(parameters, {"a", "b"}),
                          .body = formatted("typedef {} real; {}{}\n    {}", part->name, formula.steps,
                                            formula.later_steps, ending)});
}

} // namespace

expr make_complex_node(std::string_view name, const type_ref& result, std::vector<expr> operands) {
    const auto takes = [](char wanted, const expr& operand) {
        return wanted == 'c' || !operand->type->is_complex();
    };
    const auto formula = std::ranges::find_if(complex_formulas, [&](const complex_formula& row) {
        return row.name == name && std::ranges::equal(row.shape, operands, takes);
    });
    if (formula == complex_formulas.end()) throw error(formatted("complex numbers have no {}", name));

    const type_ref& first = operands.front()->type;
    const type_ref& part = first->is_complex() ? first->component : first;
    std::vector<type_ref> parameters;
    for (const char wanted : formula->shape)
        parameters.push_back(wanted == 'c' ? make_complex_type(part) : part);
    return make_call(make_complex_function(*formula, result, part, parameters), result, std::move(operands));
}

function_ref make_complex_product(const type_ref& complex) {
    const expr factor = make_leaf(node_kind::scalar, complex);
    return make_complex_node("*", complex, {factor, factor})->function;
}

function_ref make_complex_conversion(const type_info& from, const type_info& complex) {
    const type_ref& part = complex.component;
    const type_ref result = make_complex_type(part);
    if (!from.is_complex()) return make_complex_function({"", "r", "a, 0"}, result, part, {part});
    return make_complex_function({"", "c", "(real)a.x, (real)a.y"}, result, part,
                                 {make_complex_type(from.component)});
}

} // namespace vex::detail
