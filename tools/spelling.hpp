// What Unicode means for a word count. The devices cut words out and lower their case, and the host then
// normalises each distinct one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace command {

/// What a character that is no letter does to a word. Device code has these numbers too.
enum class effect_on_word : std::uint8_t { ends = 0, continues = 1, none = 2 };

/// By code point, as `count_unicode_words` takes it. All characters beyond its end end a word.
std::vector<std::uint32_t> lower_case_lookup();

/// The one spelling of a word that the devices have lowered; or nothing, if that is the word as it stands.
std::optional<std::string> normal_spelling(std::string_view word);

} // namespace command
