#include <vexil/compiled/describe/function_info.hpp>

#include "base/text.hpp"

namespace vex::detail {
namespace {

/// What to write after a value's name to reach each of its numbers.
std::vector<std::string> number_paths(const type_info& type) {
    if (type.is_complex()) return {".x", ".y"};
    if (type.kind != type_kind::lanes) return {""};
    std::vector<std::string> paths(type.lane_count());
    for (std::size_t lane = 0; lane < paths.size(); ++lane)
        paths[lane] = formatted(".{}", lane_name(type, lane));
    return paths;
}

// A compiler that may reassociate would cancel a rounding error to zero. Older ones lack the pragma, but keep
// volatile steps.
constexpr const char* keep_order = R"(
#if __clang_major__ >= 11
#pragma clang fp reassociate(off)
#endif
#if defined(__FAST_RELAXED_MATH__) || defined(__ASSOCIATIVE_MATH__)
    typedef volatile
#else
    typedef const
#endif
)";

// Knuth's two-sum holds whichever operand is the larger, which a fold in blocks needs.
constexpr const char* two_sum = R"(
    exact sum = a + b;
    exact from_b = sum - a;
    exact from_a = sum - from_b;
    exact lost_of_a = a - from_a;
    exact lost_of_b = b - from_b;
    return lost_of_a + lost_of_b;)";

function_ref make_rounding_error(const type_ref& number) {
    // An infinite sum would give a NaN. Nothing tests an opaque type for that in every dialect.
    const char* guard = number->kind == type_kind::real ? "if (!isfinite(a + b)) return 0;\n" : "";
    return make_function({.name = "rounding_error",
                          .result = number,
                          .parameters = {{number, "a"}, {number, "b"}},
                          .body = formatted("{}{} exact;\n{}{}", keep_order, number->name, guard, two_sum)});
}

} // namespace

function_ref make_lanewise(const type_ref& type, const function_ref& op) {
    std::string body;
    for (const std::string& lane : number_paths(*type))
        body += formatted("a{} = on_lane(a{}, b{});\n", lane, lane, lane);
    return make_function({.name = "lanewise_" + op->name,
                          .result = type,
                          .parameters = {{type, "a"}, {type, "b"}},
                          .body = body + "return a;",
                          .dependencies = {{"on_lane", op}},
                          .facts = {.commutes = op->facts.commutes}});
}

function_ref make_compensated_sum(const type_ref& pair) {
    const type_ref& item = pair->fields.front().type;
    std::string body;
    for (const std::string& path : number_paths(*item)) {
        const std::string sum = "a.first" + path;
        const std::string lost = "a.second" + path;
        body += formatted("{} = {} + b.second{} + rounding_error({}, b.first{});\n{} = {} + b.first{};\n",
                          lost, lost, path, sum, path, sum, sum, path);
    }
    return make_function(
        {.name = "compensated_sum",
         .result = pair,
         .parameters = {{pair, "a"}, {pair, "b"}},
         .body = body + "return a;",
         .dependencies = {{"rounding_error", make_rounding_error(item->component ? item->component : item)}},
         .facts = {.commutes = true}});
}

} // namespace vex::detail
