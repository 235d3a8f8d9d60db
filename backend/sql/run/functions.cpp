#include "sql/run/functions.hpp"

#include "sql/values/arithmetic.hpp"
#include "sql/values/dates.hpp"
#include "sql/values/texts.hpp"

namespace vex::detail::sql {
namespace {

constexpr std::size_t largest_lookup = std::size_t{1} << 16;
constexpr std::size_t largest_quick_lookup = 4096; // SQLite lists so many results in a few milliseconds

constexpr std::int64_t most_places = 15;
constexpr std::int64_t rest_of_text = std::numeric_limits<std::int32_t>::max();

template <class T>
const T* constant_at(const std::vector<column>& operands, std::size_t n) {
    return n < operands.size() && operands[n].constant ? std::get_if<T>(&*operands[n].constant) : nullptr;
}

// SQLite's versions differ on places in a text that are further off.
bool is_place_in_text(const column& number) {
    return number.holds == kind::integer && number.bounds.magnitude() < 0x1p28;
}

std::optional<column> of_text(std::string_view function, const std::vector<column>& operands,
                              const work_range& rows) {
    const column& text = operands.front();
    if (function == "length" && text.is_string()) return length_of(rows, text);
    if (text.holds != kind::text) return std::nullopt;
    if (function == "lower" || function == "upper")
        return in_case(rows, text, function == "lower" ? letter_case::lower : letter_case::upper);
    if (!function.starts_with("substr") ||
        !std::all_of(operands.begin() + 1, operands.end(), is_place_in_text))
        return std::nullopt;
    return substring(rows, text, operands[1],
                     operands.size() > 2 ? operands[2] : constant_column(rest_of_text));
}

std::optional<partial_column> of_real(const std::vector<column>& operands) {
    const std::int64_t none = 0;
    const std::int64_t* places = operands.size() == 1 ? &none : constant_at<std::int64_t>(operands, 1);
    if (operands[0].is_string() || places == nullptr || *places < 0 || *places > most_places)
        return std::nullopt;
    return rounded(operands[0], static_cast<int>(*places));
}

std::optional<partial_column> of_time(std::string_view function, std::vector<column> operands,
                                      const work_range& rows) {
    if (function != "strftime") {
        const char* format = function == "date"   ? "%Y-%m-%d"
                             : function == "time" ? "%H:%M:%S"
                                                  : "%Y-%m-%d %H:%M:%S";
        operands.insert(operands.begin(), constant_column(format));
    }
    const auto* format = constant_at<std::string>(operands, 0);
    const auto* modifier = constant_at<std::string>(operands, 2);
    const bool is_text = operands.size() == 2 && operands[1].holds == kind::text;
    const bool is_count =
        operands.size() == 3 && !operands[1].is_string() && modifier != nullptr && *modifier == "unixepoch";
    return format != nullptr && (is_text || is_count) ? formatted_times(rows, *format, operands[1])
                                                      : std::nullopt;
}

bool is_time_function(std::string_view name) {
    return is_among(name, {"date", "time", "datetime", "strftime"});
}

std::optional<column> everyday_result(connection& sqlite, const row_operation& call) {
    const std::string& function = call.operation.word;
    if (call.operation.shape != form::call || !is_everyday_function(function)) return std::nullopt;
    if (std::ranges::any_of(call.operands, &column::is_null)) return column();
    if (function != "round" && !is_time_function(function))
        return of_text(function, call.operands, call.rows.all());
    const auto partial =
        function == "round" ? of_real(call.operands) : of_time(function, call.operands, call.rows.all());
    return partial ? std::optional(settled(sqlite, call, *partial)) : std::nullopt;
}

} // namespace

bool is_everyday_function(std::string_view name) {
    return is_time_function(name) ||
           is_among(name, {"length", "lower", "upper", "substr", "substring", "round"});
}

column function_result(connection& sqlite, const row_operation& call) {
    std::optional<column> result = tabulate(sqlite, call, largest_quick_lookup);
    if (!result) result = everyday_result(sqlite, call);
    if (!result) result = tabulate(sqlite, call, largest_lookup);
    if (!result) decline_operation(call.operation);
    return *result;
}

} // namespace vex::detail::sql
