#include "stats.hpp"

#include <vexil/vexil.hpp>

#include <limits>

namespace {

struct space_test {
    VEX_DUAL_FUNCTOR(bool, (uchar, byte), return byte == ' ' || (byte >= '\t' && byte <= '\r');)
};

struct line_end_test {
    VEX_DUAL_FUNCTOR(bool, (uchar, byte)(uchar, next), return byte == '\n' || (byte == '\r' && next != '\n');)
};

/// In UTF-8, all the bytes of a code point but the first look like 10xxxxxx.
struct character_test {
    VEX_DUAL_FUNCTOR(bool, (uchar, byte), return (byte & 0xc0) != 0x80 && byte != '\n' && byte != '\r';)
};

const space_test is_space;
const line_end_test ends_line;
const character_test starts_character;

constexpr uchar after_the_text = '\n';

} // namespace

stats count_on_device(const vex::Context& ctx, std::string_view text) {
    if (text.empty()) return {};
    const vex::vector<uchar> bytes(ctx, text.size(), reinterpret_cast<const uchar*>(text.data()));

    // These are expressions, not arrays: the kernels that use them evaluate them on the way.
    const auto i = vex::element_index();
    const auto next = if_else(i + 1 < text.size(), vex::raw_pointer(bytes)[i + 1], after_the_text);
    const auto ends_word = !is_space.device(bytes) && is_space.device(next);

    // A byte's line is the number of line endings before it. A run of equal numbers is then a line.
    vex::vector<uint> line_of_byte, lines, lengths;
    vex::exclusive_scan(ends_line.device(bytes, next), line_of_byte);
    vex::reduce_by_key(line_of_byte, starts_character.device(bytes), lines, lengths);

    const vex::Reductor<uint, vex::SUM> sum(ctx);
    const vex::Reductor<uint, vex::MIN> least(ctx);
    const vex::Reductor<uint, vex::MAX> greatest(ctx);
    const uint longest = greatest(lengths);
    return {.lines = lines.size(),
            .words = sum(ends_word),
            .longest_length = longest,
            .longest_line = least(if_else(lengths == longest, lines + 1, std::numeric_limits<uint>::max()))};
}

stats count_serially(std::string_view text) {
    stats found;
    std::size_t length = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool is_last = i + 1 == text.size();
        const auto byte = static_cast<uchar>(text[i]);
        const auto next = is_last ? after_the_text : static_cast<uchar>(text[i + 1]);

        if (!is_space(byte) && is_space(next)) ++found.words;
        if (starts_character(byte)) ++length;
        if (!is_last && !ends_line(byte, next)) continue;

        if (++found.lines == 1 || length > found.longest_length) {
            found.longest_length = length;
            found.longest_line = found.lines;
        }
        length = 0;
    }
    return found;
}
