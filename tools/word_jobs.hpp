// The jobs of `vexil wordcount`.
#pragma once

#include <vexil/mapreduce.hpp>

#include <cstdint>

namespace command {

struct count_pieces {
    VEX_MAP(vex::bytes, std::uint64_t, (vex::bytes, word), emit(word, 1););
    vex::plus<std::uint64_t> combine;
};

/// The tokens are runs of ASCII letters.
struct count_ascii_words {
    VEX_MAP(vex::bytes, std::uint64_t, (vex::bytes, word), {
        for (ulong i = 0; i < word.size; ++i)
            put_key(word.data[i] | 0x20);
        emit(no_bytes(), 1);
    });
    vex::plus<std::uint64_t> combine;
};

struct character {
    std::uint32_t code;
    std::uint32_t size; ///< in UTF-8; 0 if that is not valid
};
VEX_STRUCT(character, code, size);

// For a character that is not ASCII. Long forms and surrogates are not valid.
VEX_FUNCTION(character, decode_at, (vex::bytes, text)(std::uint64_t, at), {
    const uint size = clz(~((uint)text.data[at] << 24));
    character found = {text.data[at] & 0x7fu >> size, 0};
    if (size < 2 || size > 4 || at + size > text.size) return found;
    for (uint k = 1; k < size; ++k) {
        if ((text.data[at + k] & 0xc0) != 0x80) return found;
        found.code = found.code << 6 | (text.data[at + k] & 0x3f);
    }
    const uint least = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
    if (found.code >= least && found.code < 0x110000 && found.code >> 11 != 0x1b) found.size = size;
    return found;
});

/// The tokens are runs of ASCII letters and other bytes from 128 on. `lower` has the UTF-8 of each letter's
/// lower case, first byte lowest, and for other characters their `effect_on_word`. Invalid UTF-8 is rejected.
struct count_unicode_words {
    VEX_MAP_D(vex::bytes, std::uint64_t,
              (vex::bytes, token)(vex::record_place, place)(const std::uint32_t*, lower)(std::uint32_t,
                                                                                         known),
              (decode_at), {
                  bool is_in_word = false;
                  ulong at = 0;
                  while (at < token.size) {
                      if (token.data[at] < 0x80) {
                          put_key(token.data[at++] | 0x20);
                          is_in_word = true;
                          continue;
                      }
                      const character next = decode_at(token, at);
                      if (next.size == 0) break;
                      uint letter = next.code < known ? lower[next.code] : 0;
                      if (letter == 0 && is_in_word) emit(no_bytes(), 1);
                      for (uint k = 0; letter == 1 && is_in_word && k < next.size; ++k)
                          put_key(token.data[at + k]);
                      at += next.size;
                      if (letter == 1 || letter == 2) continue;
                      for (is_in_word = letter != 0; letter != 0; letter >>= 8)
                          put_key(letter);
                  }
                  if (is_in_word) emit(no_bytes(), 1);
                  place.position += at;
                  if (at < token.size) reject(place);
              });
    vex::plus<std::uint64_t> combine;
};

struct add_counts {
    vex::plus<std::uint64_t> combine;
};

/// The index keeps ties in their order, and no two keys alike, so that no group can outgrow the budget.
struct word_order {
    std::uint64_t complement_of_count;
    std::uint64_t index;
};
VEX_STRUCT(word_order, complement_of_count, index);

struct order_words {
    VEX_MAP(word_order, vex::bytes, (vex::bytes, word)(std::uint64_t, count)(vex::record_place, place), {
        word_order order = {~count, place.position};
        emit(order, word);
    });
};

} // namespace command
