// Small integers are marked in a bitmap, where an id's ordinal is the count of marks before it. Other ids are
// numbered as they arrive, and only the distinct ones are sorted. Either way an edge costs constant time.
#include "files/numbering.hpp"

#include "files/arrival_map.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace vex::detail {
namespace {

template <class Function>
void replace_ids(std::span<id_column> columns, const Function& replacement) {
    for (id_column& column : columns)
        for (std::uint32_t& id : column.low)
            id = replacement(id);
}

/// The words that a bitmap of the ids needs, unless it would outweigh the columns.
std::optional<std::size_t> id_bitmap_words(std::span<const id_column> columns) {
    std::size_t mentions = 0;
    std::uint32_t largest = 0;
    for (const id_column& column : columns) {
        if (!column.high.empty()) return std::nullopt;
        mentions += column.low.size();
        for (const std::uint32_t id : column.low)
            largest = std::max(largest, id);
    }
    const std::size_t words = largest / 64 + 1;
    if (words > mentions / 4) return std::nullopt;
    return words;
}

std::vector<std::uint64_t> number_by_bitmap(std::span<id_column> columns, std::size_t words, place file) {
    std::vector<std::uint64_t> marks(words);
    for (const id_column& column : columns)
        for (const std::uint32_t id : column.low)
            marks[id / 64] |= std::uint64_t{1} << id % 64;

    std::vector<std::uint64_t> ids;
    std::vector<std::uint32_t> marks_before(words);
    for (std::size_t word = 0; word < words; ++word) {
        marks_before[word] = static_cast<std::uint32_t>(ids.size());
        for (std::uint64_t left = marks[word]; left != 0; left &= left - 1)
            ids.push_back(64 * word + std::countr_zero(left));
    }
    require_vertex_count(ids.size(), file);

    replace_ids(columns, [&](std::uint32_t id) {
        return marks_before[id / 64] + std::popcount(marks[id / 64] & ((std::uint64_t{1} << id % 64) - 1));
    });
    return ids;
}

std::vector<std::uint64_t> number_by_hashing(std::span<id_column> columns, std::uint64_t flip, place file) {
    constexpr std::size_t lookahead = 32;
    arrival_map arrivals(file);
    for (id_column& column : columns) {
        for (std::size_t i = 0; i < column.low.size(); ++i) {
            if (i + lookahead < column.low.size()) arrivals.prefetch({column[i + lookahead] ^ flip});
            column.low[i] = arrivals.number_of({column[i] ^ flip}, arrival_map::any_entry);
        }
        column.high = std::vector<std::uint32_t>();
    }

    std::vector<arrival_map::bucket> entries = std::move(arrivals).entries();
    std::ranges::sort(entries, {}, [](const arrival_map::bucket& entry) { return entry.key.head; });
    std::vector<std::uint64_t> keys(entries.size());
    std::vector<std::uint32_t> ordinals = huge_vector<std::uint32_t>(entries.size());
    for (std::size_t ordinal = 0; ordinal < entries.size(); ++ordinal) {
        keys[ordinal] = entries[ordinal].key.head;
        ordinals[entries[ordinal].number] = static_cast<std::uint32_t>(ordinal);
    }
    replace_ids(columns, [&](std::uint32_t arrival) { return ordinals[arrival]; });
    return keys;
}

/// A name's first 16 bytes settle most comparisons, without a trip to its text.
struct name_head {
    std::array<std::uint64_t, 2> words{};
    std::uint32_t arrival = 0;
};

std::vector<name_head> sorted_name_heads(const name_list& names, name_order order) {
    std::vector<name_head> heads(names.size());
    for (std::uint32_t arrival = 0; arrival < names.size(); ++arrival) {
        heads[arrival].arrival = arrival;
        const std::string_view bytes = order == name_order::by_bytes ? names[arrival].substr(0, 16) : "";
        for (std::size_t i = 0; i < bytes.size(); ++i)
            heads[arrival].words[i / 8] |= std::uint64_t{static_cast<unsigned char>(bytes[i])}
                                           << (56 - i % 8 * 8);
    }
    std::ranges::sort(heads, [&](const name_head& a, const name_head& b) {
        if (const auto comparison = a.words <=> b.words; comparison != 0) return comparison < 0;
        return precedes(order, names[a.arrival], names[b.arrival]);
    });
    return heads;
}

} // namespace

std::vector<std::uint64_t> number_integers(std::span<id_column> columns, signedness kind, place file) {
    const std::optional<std::size_t> words =
        kind == signedness::unsigned_ids ? id_bitmap_words(columns) : std::nullopt;
    return words ? number_by_bitmap(columns, *words, file)
                 : number_by_hashing(columns, order_flip(kind), file);
}

name_list number_names(std::span<id_column> columns, const name_list& names, name_order order) {
    name_list sorted;
    std::vector<std::uint32_t> ordinals = huge_vector<std::uint32_t>(names.size());
    for (const name_head& head : sorted_name_heads(names, order)) {
        ordinals[head.arrival] = static_cast<std::uint32_t>(sorted.size());
        sorted.push_back(names[head.arrival]);
    }
    replace_ids(columns, [&](std::uint32_t arrival) { return ordinals[arrival]; });
    return sorted;
}

} // namespace vex::detail
