// In each round a rank merges in the list of the rank at twice the distance of the round before. So log P
// rounds reach all P ranks, and none holds more than a few copies of the ids.
#include "files/id_union.hpp"

#include "base/message.hpp"
#include "files/arrival_map.hpp"
#include "files/words.hpp"

namespace vex::detail {
namespace {

template <class List>
std::string message_of(const List& ids) {
    std::string message;
    for (std::size_t i = 0; i < ids.size(); ++i)
        pack(message, ids[i]);
    return message;
}

template <class List>
List list_in(std::string_view message) {
    List ids;
    while (!message.empty())
        ids.push_back(
            unpacked<std::conditional_t<std::same_as<List, name_list>, std::string, std::uint64_t>>(message));
    return ids;
}

template <class List, class Precedes>
List union_of(const List& a, const List& b, const Precedes& precedes) {
    List both;
    for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
        const bool takes_a = j == b.size() || (i < a.size() && !precedes(b[j], a[i]));
        const bool takes_b = i == a.size() || (j < b.size() && !precedes(a[i], b[j]));
        both.push_back(takes_a ? a[i] : b[j]);
        i += takes_a ? 1 : 0;
        j += takes_b ? 1 : 0;
    }
    return both;
}

template <class List, class Precedes>
List unite_lists(List own, const Precedes& precedes, std::span<id_column> columns, rank_group& ranks,
                 place file) {
    if (ranks.size() == 1) return own;
    List all = own;
    for (std::size_t distance = 1; distance < ranks.size(); distance *= 2) {
        std::vector<std::string> messages(ranks.size());
        messages[(ranks.rank() + ranks.size() - distance) % ranks.size()] = message_of(all);
        messages = ranks.exchange(std::move(messages));
        all = union_of(all, list_in<List>(messages[(ranks.rank() + distance) % ranks.size()]), precedes);
    }
    require_vertex_count(all.size(), file);

    std::vector<std::uint32_t> places(own.size());
    for (std::uint32_t i = 0, at = 0; i < own.size(); places[i++] = at)
        while (precedes(all[at], own[i]))
            ++at;
    for (id_column& column : columns)
        for (std::uint32_t& id : column.low)
            id = places[id];
    return all;
}

} // namespace

std::vector<std::uint64_t> unite_ids(std::vector<std::uint64_t> own, std::span<id_column> columns,
                                     rank_group& ranks, place file) {
    return unite_lists(std::move(own), std::less(), columns, ranks, file);
}

name_list unite_ids(name_list own, name_order order, std::span<id_column> columns, rank_group& ranks,
                    place file) {
    const auto is_before = [&](std::string_view a, std::string_view b) {
        if (precedes(order, a, b)) return true;
        if (a.size() != b.size() && !precedes(order, b, a)) refuse_two_spellings(a, b, file);
        return false;
    };
    return unite_lists(std::move(own), is_before, columns, ranks, file);
}

void refuse_two_spellings(std::string_view one, std::string_view other, place where) {
    where.fail(
        "the ids {} and {} may be one vertex or two. Spell them alike, or keep them apart with --names",
        excerpt(one), excerpt(other));
}

} // namespace vex::detail
