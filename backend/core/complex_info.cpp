#include <vexil/detail/complex_info.hpp>

#include "core/concat.hpp"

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
    const real scale = is_large ? 0.25f : 4;
    const real larger = sqrt((fabs(a.x) * scale + hypot(a.x * scale, a.y * scale)) / 2) * (is_large ? 2 : 0.5f);
    const real smaller = larger == 0 ? 0 : fabs(a.y) / (2 * larger);)";

constexpr std::string_view complex_power = R"(
    const bool is_zero = a.x == 0 && a.y == 0;
    const real log_size = is_zero ? 0 : log(hypot(a.x, a.y)), phase = is_zero ? 0 : atan2(a.y, a.x);
    const real size = is_zero ? pow((real)0, b.x) : exp(b.x * log_size - b.y * phase);
    const real angle = b.x * phase + b.y * log_size;)";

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
    {"exp", "c", "size * cos(a.y), a.y == 0 ? a.y : size * sin(a.y)", "const real size = exp(a.x);"},
    {"log", "c", "log(hypot(a.x, a.y)), atan2(a.y, a.x)"},
    {"sqrt", "c", "a.x < 0 ? smaller : larger, copysign(a.x < 0 ? larger : smaller, a.y)", complex_root},
    {"pow", "cr", "size * cos(angle), size * sin(angle)",
     "const real size = pow(hypot(a.x, a.y), b), angle = b * atan2(a.y, a.x);"},
    {"pow", "cc", "size * cos(angle), size * sin(angle)", complex_power},
    {"sin", "c", "sin(a.x) * cosh(a.y), cos(a.x) * sinh(a.y)"},
    {"cos", "c", "cos(a.x) * cosh(a.y), -sin(a.x) * sinh(a.y)"},
    {"sinh", "c", "sinh(a.x) * cos(a.y), cosh(a.x) * sin(a.y)"},
    {"cosh", "c", "cosh(a.x) * cos(a.y), sinh(a.x) * sin(a.y)"},
});

function_ref make_complex_function(const complex_formula& formula, const type_ref& result,
                                   const type_ref& part, const std::vector<type_ref>& parameters) {
    const std::string ending = result->is_complex() ? concat("const ", result->name, " result = {",
                                                             formula.value, "};\n    return result;")
                                                    : concat("return ", formula.value, ";");
    return make_function(
        {.name = "complex",
         .result = result,
         .parameters = name_parameters(parameters, {"a", "b"}),
         .body = concat("typedef ", part->name, " real; ", formula.steps, "\n    ", ending)});
}

} // namespace

expr make_complex_node(std::string_view name, const type_ref& result, std::vector<expr> operands) {
    const auto takes = [](char wanted, const expr& operand) {
        return wanted == 'c' || !operand->type->is_complex();
    };
    const auto formula = std::ranges::find_if(complex_formulas, [&](const complex_formula& row) {
        return row.name == name && std::ranges::equal(row.shape, operands, takes);
    });
    if (formula == complex_formulas.end()) throw error(concat("complex numbers have no ", name));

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
