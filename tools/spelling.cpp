#include "spelling.hpp"

#include <vexil/error.hpp>

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace command {
namespace {

using code_point = utf8proc_int32_t;

constexpr code_point soft_hyphen = 0xad;
constexpr code_point dotted_capital_i = 0x130;
constexpr code_point dot_above = 0x307;
constexpr code_point final_sigma = 0x3c2;
constexpr code_point inner_sigma = 0x3c3;
constexpr code_point hangul_o_yae = 0x11a7;
constexpr code_point mongolian_vowel_separator = 0x180e;
constexpr code_point non_joiner = 0x200c;
constexpr code_point joiner = 0x200d;
constexpr code_point word_joiner = 0x2060;

bool is_letter(code_point code) {
    const utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

effect_on_word effect_of(code_point code) {
    if (code == soft_hyphen || code == word_joiner)
        return effect_on_word::none; // they only guide line breaks
    const utf8proc_category_t category = utf8proc_category(code);
    const bool is_mark = category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
    const bool joins = code == joiner || code == non_joiner || code == mongolian_vowel_separator;
    return is_mark || joins ? effect_on_word::continues : effect_on_word::ends;
}

/// İ stays, to be lowered once it has been decomposed.
std::uint32_t lookup_entry(code_point code) {
    if (!is_letter(code)) return static_cast<std::uint32_t>(effect_of(code));
    std::array<utf8proc_uint8_t, 4> encoded{};
    utf8proc_encode_char(code == dotted_capital_i ? code : utf8proc_tolower(code), encoded.data());
    return std::bit_cast<std::uint32_t>(encoded);
}

std::size_t checked_length(utf8proc_ssize_t result) {
    if (result < 0) throw vex::error(std::string("cannot normalise a word: ") + utf8proc_errmsg(result));
    return result;
}

/// 0 for a character that stands alone; otherwise where it sits on the one before it.
int position_of(code_point code) {
    return utf8proc_get_property(code)->combining_class;
}

// utf8proc_decompose would take quadratic time to order a long run of marks.
std::vector<code_point> decomposed(std::string_view word) {
    std::vector<code_point> codes;
    codes.reserve(word.size());
    for (code_point code = 0; !word.empty();) {
        const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(word.data());
        word.remove_prefix(checked_length(utf8proc_iterate(bytes, std::ssize(word), &code)));
        std::array<code_point, 8> parts{}; // Unicode has at most 4
        const utf8proc_ssize_t count =
            utf8proc_decompose_char(code, parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
        codes.insert(codes.end(), parts.begin(), parts.begin() + count);
    }
    for (auto end = codes.begin(); end != codes.end();) {
        const auto marks = std::find_if(end, codes.end(), position_of);
        end = std::find_if_not(marks, codes.end(), position_of);
        if (end - marks > 1) std::ranges::stable_sort(marks, end, {}, position_of);
    }
    return codes;
}

// Some versions of utf8proc swallow U+11A7 after a syllable, so each one begins a new call.
std::string composed(std::vector<code_point> codes) {
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    std::string word;
    for (auto begin = codes.begin(), end = begin; begin != codes.end(); begin = end) {
        end = std::find(begin + 1, codes.end(), hangul_o_yae);
        const std::size_t count = checked_length(utf8proc_normalize_utf32(&*begin, end - begin, options));
        for (const code_point code : std::span(begin, count)) {
            std::array<utf8proc_uint8_t, 4> bytes{};
            word.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
        }
    }
    return word;
}

/// The lower case of İ is i, so an I or i drops a dot that comes first among the marks above it.
void lower_dotted_i(std::vector<code_point>& codes) {
    constexpr int above = 230;
    bool is_on_i = false;
    auto kept = codes.begin();
    for (const code_point code : codes) {
        if (code != dot_above || !is_on_i) *kept++ = code == 'I' ? 'i' : code;
        const int position = position_of(code);
        is_on_i = code == 'i' || code == 'I' || (is_on_i && position != 0 && position != above);
    }
    codes.erase(kept, codes.end());
}

/// A sigma takes its final form if it is the last letter of several.
void place_sigmas(std::span<code_point> codes) {
    std::ranges::replace(codes, final_sigma, inner_sigma);
    const auto last = std::find_if(codes.rbegin(), codes.rend() - 1, is_letter);
    if (last != codes.rend() - 1 && *last == inner_sigma) *last = final_sigma;
}

} // namespace

std::vector<std::uint32_t> lower_case_lookup() {
    constexpr code_point code_points = 0x110000;
    std::vector<std::uint32_t> lookup;
    lookup.reserve(code_points);
    for (code_point code = 0; code < code_points; ++code) {
        if (utf8proc_category(code) == UTF8PROC_CATEGORY_CN) continue;
        const std::uint32_t entry = lookup_entry(code);
        if (entry == 0) continue;
        lookup.resize(code);
        lookup.push_back(entry);
    }
    return lookup;
}

std::optional<std::string> normal_spelling(std::string_view word) {
    // Nothing changes the characters below U+0100, whose UTF-8 has no higher byte.
    if (std::ranges::all_of(word, [](unsigned char byte) { return byte <= 0xc3; })) return std::nullopt;
    std::vector<code_point> codes = decomposed(word);
    lower_dotted_i(codes);
    place_sigmas(codes);
    std::string normal = composed(std::move(codes));
    return normal == word ? std::nullopt : std::optional(std::move(normal));
}

} // namespace command
