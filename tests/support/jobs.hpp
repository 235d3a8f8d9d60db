// MapReduce jobs whose results show the order of their records, and serial versions of what they do.
#pragma once

#include "support/checks.hpp"
#include "support/items.hpp"

#include <vexil/mapreduce.hpp>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace test {

/// Each piece, with a map that depends on its place.
struct compose_by_piece {
    VEX_MAP(vex::bytes, affine, (vex::bytes, piece)(vex::record_place, place), {
        affine map = {2 * (uint)place.position + 1, place.file + 1};
        emit(piece, map);
    });
    compose combine;
};

/// Each piece, under its first byte; and then the pieces of each group, joined.
struct join_by_initial {
    VEX_MAP(int, vex::bytes, (vex::bytes, piece), emit(piece.data[0], piece););
    VEX_REDUCE(int, vex::bytes, (int, initial)(vex::value_group<vex::bytes>, pieces)(char, joint), {
        for (ulong i = 0; i < pieces.size; ++i) {
            const bytes piece = value_at(pieces, i);
            for (ulong k = 0; k < piece.size; ++k)
                put_value(piece.data[k]);
            put_value(joint);
        }
        emit(initial, no_bytes());
    });
};

struct keep_odd_numbers {
    VEX_MAP(int, int, (int, number), if (number & 1) emit(number, 0););
};

struct pass_through {};

template <class Key, class Value>
using pairs = std::vector<std::pair<Key, Value>>;

template <class Set, class Expected>
verdict has_records(const Set& found, const Expected& expected) {
    if (found.size() != expected.size())
        return failure("there are ", found.size(), ", not ", expected.size());
    std::size_t index = 0;
    auto wanted = expected.begin();
    for (const auto& [key, value] : found) {
        if (key != wanted->first) return failure("key ", index, " is ", key, ", not ", wanted->first);
        if (value != wanted->second) return failure("the value of key ", index, ", ", key, ", is wrong");
        ++wanted, ++index;
    }
    return index == expected.size() ? verdict(true) : failure("only ", index, " were read");
}

/// Words of 1 to 20 letters with long shared prefixes. Small ones repeat often.
inline std::string random_words(std::size_t count, unsigned vocabulary, unsigned seed = 1) {
    std::mt19937 engine(seed);
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
        const auto word = engine() % (1 + engine() % vocabulary);
        text.append(word % 17, static_cast<char>('a' + word % 5)).append(std::to_string(word));
        text.append(1 + engine() % 2, engine() % 9 == 0 ? '\n' : ' ');
    }
    return text;
}

namespace serial {

/// Each with its offset.
inline pairs<std::string, std::size_t> words_of(const std::string& text) {
    pairs<std::string, std::size_t> words;
    for (std::size_t at = 0; (at = text.find_first_not_of(vex::split_at::words, at)) != std::string::npos;) {
        words.emplace_back(text.substr(at, text.find_first_of(vex::split_at::words, at) - at), at);
        at += words.back().first.size();
    }
    return words;
}

inline std::map<std::string, affine> composed_by_piece(const std::vector<std::string>& texts) {
    std::map<std::string, affine> totals;
    for (std::uint32_t file = 0; file < texts.size(); ++file) {
        for (const auto& [word, at] : words_of(texts[file])) {
            affine& total = totals.try_emplace(word, affine{1, 0}).first->second;
            total = compose()(total, {2 * static_cast<std::uint32_t>(at) + 1, file + 1});
        }
    }
    return totals;
}

inline std::map<int, std::string> joined_by_initial(const std::string& text) {
    std::map<int, std::string> joined;
    for (const auto& [word, at] : words_of(text))
        joined[static_cast<unsigned char>(word[0])].append(word) += '+';
    return joined;
}

template <class Less = std::less<>, class Key, class Value>
std::map<Key, std::vector<Value>, Less> grouped(const pairs<Key, Value>& records) {
    std::map<Key, std::vector<Value>, Less> groups;
    for (const auto& [key, value] : records)
        groups[key].push_back(value);
    return groups;
}

} // namespace serial
} // namespace test
