// LIKE is tried on each string of the pool, and the rows look their answers up.
#include "engines/for_each.hpp"
#include "mapreduce/string_cell.hpp"
#include "runtime/formula.hpp"
#include "sql/storing.hpp"
#include "sql/strings.hpp"

namespace vex::detail::sql {
namespace {

/// A character, in lower case if it is ASCII, and where the next one starts.
struct character {
    std::uint32_t code;
    std::uint32_t end;
};
VEX_STRUCT(character, code, end);

// It reads malformed UTF-8 as SQLite does, and like SQLite takes a zero byte for the end.
VEX_FUNCTION(character, character_at, (bytes, text)(std::uint32_t, at), {
    character next = {at < text.size ? text.data[at] : 0u, at + 1};
    if (next.code >= 0xc0) {
        next.code &= 0x7fu >> clz(~(next.code << 24));
        for (; next.end < text.size && (text.data[next.end] & 0xc0) == 0x80; ++next.end)
            next.code = next.code << 6 | (text.data[next.end] & 0x3f);
        if (next.code < 0x80 || next.code >> 11 == 0xd800 >> 11 || next.code >> 1 == 0xfffe >> 1)
            next.code = 0xfffd;
    }
    if (next.code - 'A' < 26) next.code += 'a' - 'A';
    return next;
});

// After a mismatch, the last % takes one more character.
VEX_FUNCTION_D(std::int8_t, is_like, (bytes, text)(bytes, pattern)(int, escape), (character_at), {
    uint in_text = 0, in_pattern = 0, after_percent = 0, taken = 0;
    for (;;) {
        character wanted = character_at(pattern, in_pattern);
        if (wanted.code == '%') {
            in_pattern = after_percent = wanted.end;
            taken = in_text;
            continue;
        }
        const character found = character_at(text, in_text);
        if (found.code == 0) return wanted.code == 0;

        const bool takes_any = wanted.code == '_';
        if (wanted.code != 0 && pattern.data[in_pattern] == escape)
            wanted = character_at(pattern, wanted.end);
        if (takes_any || wanted.code == found.code) {
            in_text = found.end;
            in_pattern = wanted.end;
        } else if (after_percent > 0) {
            in_text = taken = character_at(text, taken).end;
            in_pattern = after_percent;
        } else {
            return 0;
        }
    }
});

} // namespace

column matches(const site& rows, const column& text, const std::string& pattern, char escape) {
    const string_pool wanted(rows.queue, {pattern});
    const untyped_vector answers(type_of<std::int8_t>(), rows.queue, text.strings->size());
    for_each(rows.resized(answers.size()), answers.items(),
             apply_function(is_like.description(),
                            {text.strings->on_device().view(),
                             wanted.at(mapreduce::string_at.description(), held(0)), held(int{escape})}),
             item_weight::heavy);
    return looked_up(text, truth_column(items_of(answers), false));
}

} // namespace vex::detail::sql
