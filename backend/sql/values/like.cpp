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

constexpr function_file<character, bytes> like_functions{"strings/sql_like.cl"};

} // namespace

column matches(const work_range& rows, const column& text, const std::string& pattern, char escape) {
    const string_pool wanted(rows.queue, {pattern});
    const untyped_vector answers(type_of<std::int8_t>(), rows.queue, text.strings->size());
    for_each(rows.resized(answers.size()), answers.items(),
             apply_function(like_functions("is_like"),
                            {text.strings->on_device().view(), wanted.at(string_at(), scalar_of(0)),
                             scalar_of(int{escape})}),
             item_weight::heavy);
    return looked_up(text, truth_column(items_of(answers), false));
}

} // namespace vex::detail::sql
