// LIKE is tried on each string of the pool, and the rows look their answers up.
#include "algorithms/each/for_each.hpp"
#include "columns/string_cell.hpp"
#include "generate/function_file.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"
#include "terms/formula.hpp"

namespace vex::detail::sql {
namespace {

/// A character, in lower case if it is ASCII, and where the next one starts.
struct character {
    std::uint32_t code;
    std::uint32_t end;
};
VEX_STRUCT(character, code, end);

constexpr function_file<character, bytes> like_functions{"strings/sql_search.cl"};

/// The runs of plain ASCII after the first %, as has_parts_and_is_like takes them.
std::string parts_of_pattern(std::string_view pattern, char escape) {
    constexpr std::size_t longest_part = 100;
    pattern = pattern.substr(0, std::min(pattern.find('\0'), pattern.find(escape)));
    const auto is_special = [](unsigned char letter) {
        return letter == '%' || letter == '_' || letter >= 0x80;
    };
    std::string parts;
    for (auto begin = std::ranges::find(pattern, '%'); begin != pattern.end();) {
        const auto end = std::find_if(begin + 1, pattern.end(), is_special);
        const std::string_view part = std::string_view(begin + 1, end).substr(0, longest_part);
        if (part.size() > 1) parts.append(1, static_cast<char>(part.size())).append(part);
        begin = end;
    }
    return parts;
}

} // namespace

column matches(const work_range& rows, const column& text, const std::string& pattern, char escape) {
    const auto on_device = [&](const std::string& one) {
        return string_pool(rows.queue, {one}).at(string_at(), scalar_of(0));
    };
    const column coded = narrowed(rows, text);
    const untyped_vector answers(type_of<std::int8_t>(), rows.queue, coded.strings->size());
    for_each(rows.resized(answers.size()), answers.items(),
             apply_function(like_functions("has_parts_and_is_like"),
                            {coded.strings->on_device().view(), on_device(parts_of_pattern(pattern, escape)),
                             on_device(pattern), scalar_of(int{escape})}),
             item_weight::heavy);
    return looked_up(coded, truth_column(items_of(answers), false));
}

} // namespace vex::detail::sql
