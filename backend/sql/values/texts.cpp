#include "sql/values/texts.hpp"

#include "columns/string_cell.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"

namespace vex::detail::sql {
namespace {

constexpr function_file<string_cell, bytes> text_functions{"strings/sql_text.cl"};
constexpr std::uint32_t no_letters = 256;

/// The column with a copy of one of these texts in place of each string of its pool.
column with_texts(const work_range& rows, const column& coded, const term& texts, std::uint32_t flipped) {
    const work_range pool = rows.resized(coded.strings->size());
    const untyped_vector starts = offsets_of(pool, apply_function(text_functions("words_for_text"), {texts}));
    const device_column copies(type_of<bytes>(), rows.queue, pool.size, last_offset(starts));
    for_each(pool, copies.items.items(),
             apply_function(text_functions("copy_text"), {texts, scalar_of(flipped), copies.heap.address(),
                                                          gather_term(indices(pool.size), starts.items())}),
             item_weight::heavy);
    return with_codes(kind::text, coded, std::make_shared<string_pool>(copies));
}

} // namespace

column length_of(const work_range& rows, const column& strings) {
    const column coded = narrowed(rows, strings);
    const function_ref count = text_functions(strings.holds == kind::text ? "character_count" : "byte_count");
    const term lengths = apply_function(count, {coded.strings->on_device().view()});
    const work_range pool = rows.resized(coded.strings->size());
    column counts(kind::integer, items_of(stored(pool, converted(type_of<std::int32_t>(), lengths))), false);
    counts.bounds = measured_bounds(pool, counts).value_or(range());
    return looked_up(coded, counts);
}

column in_case(const work_range& rows, const column& text, letter_case wanted) {
    const column coded = narrowed(rows, text);
    return with_texts(rows, coded, coded.strings->on_device().view(),
                      wanted == letter_case::lower ? 'A' : 'a');
}

column substring(const work_range& rows, const column& text, const column& start, const column& count) {
    column coded = start.constant && count.constant ? narrowed(rows, text) : one_for_each_row(rows, text);
    std::vector<term> arguments{coded.strings->on_device().view()};
    for (const column& number : {start, count}) {
        arguments.push_back(formula(type_of<std::int64_t>(),
                                    formatted("return {} ? 0 : a;", null_test(number, "a")),
                                    {{"a", number.items}}));
        if (number.nullable) coded = lightened(rows, null_with(number, coded));
    }
    return with_texts(rows, coded, apply_function(text_functions("part_of_text"), arguments), no_letters);
}

} // namespace vex::detail::sql
