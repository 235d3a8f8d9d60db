#include "sql/ordering.hpp"

#include "runtime/formula.hpp"
#include "sql/storing.hpp"
#include "sql/strings.hpp"

#include <vexil/detail/sort_primitives.hpp>

namespace vex::detail::sql {
namespace {

constexpr std::uint64_t largest_word = std::numeric_limits<std::uint64_t>::max();

// With fewer rows, or a larger part of them wanted, it is as quick to sort all.
constexpr std::size_t fewest_preselected = std::size_t{1} << 16;
constexpr std::size_t least_preselection_gain = 8;

// No number has all bits alike, which leaves both ends for NULL. Adding zero turns -0 into 0.
key_word word_of_reals(const sort_key& key) {
    const std::string body = concat("const ulong bits = as_ulong(a + 0.0);\n",
                                    "const ulong word = bits >> 63 ? ~bits : bits | 1ul << 63;\n",
                                    "return a != a ? for_null : word ^ flipped;");
    return {formula(type_of<std::uint64_t>(), body,
                    {{"a", as_reals(key.items)},
                     {"for_null", held(key.has_nulls_last ? largest_word : 0)},
                     {"flipped", held(key.descends ? largest_word : 0)}}),
            largest_word};
}

key_word word_of_integers(const sort_key& key) {
    const column items = ranked(key.items);
    const std::uint64_t most = items.bounds.span() + (items.nullable ? 1 : 0);
    const std::uint64_t first = items.nullable && !key.has_nulls_last ? 1 : 0;
    const std::uint64_t origin = key.descends ? static_cast<std::uint64_t>(items.bounds.most) + first
                                              : static_cast<std::uint64_t>(items.bounds.least) - first;
    const std::string body =
        concat("return ", null_test(items, "a"),
               " ? for_null : ", key.descends ? "origin - (ulong)a;" : "(ulong)a - origin;");
    return {formula(type_of<std::uint64_t>(), body,
                    {{"a", items.items},
                     {"origin", held(origin)},
                     {"for_null", held(key.has_nulls_last ? most : 0)}}),
            most};
}

std::optional<key_word> in_one_word(const key_word& high, const key_word& low) {
    if (low.most == largest_word || high.most > (largest_word - low.most) / (low.most + 1))
        return std::nullopt;
    return key_word{formula(type_of<std::uint64_t>(), "return high * base + low;",
                            {{"high", high.items}, {"base", held(low.most + 1)}, {"low", low.items}}),
                    high.most * (low.most + 1) + low.most};
}

/// A condition that keeps the first `wanted` rows, and those that tie with the last in their first word.
term may_be_wanted(const relation& rows, const key_word& first, std::size_t wanted) {
    const untyped_vector words =
        stored(rows.all(), formula(type_of<std::uint64_t>(), "return keep ? word : ~0ul;",
                                   {{"keep", rows.keep.value_or(held(1))}, {"word", first.items}}));
    const untyped_vector best(words.type(), rows.queue);
    top_k(words.items(), wanted, {best.items()}, make_order(direction::ascending, words.type()));
    std::uint64_t last = 0;
    best.read(wanted - 1, 1, &last);
    return formula(type_of<int>(), "return word <= last;", {{"word", words.items()}, {"last", held(last)}});
}

} // namespace

std::vector<key_word> key_words(const site& rows, const std::vector<sort_key>& keys) {
    std::vector<key_word> words;
    for (const sort_key& key : keys) {
        if (key.items.is_null()) continue;
        const key_word word = key.items.is_floating() ? word_of_reals(key) : word_of_integers(key);
        if (const auto both = words.empty() ? std::nullopt : in_one_word(words.back(), word))
            words.back() = *both;
        else
            words.push_back(word);
        words.back().items = lightened(rows, words.back().items);
    }
    if (words.empty()) words.push_back({held(std::uint64_t{0}), 0});
    return words;
}

sorted_rows sort_rows(const untyped_vector& indices, const std::vector<key_word>& words) {
    const site rows{indices.queue(), 0, 0, indices.size()};
    sorted_rows sorted{indices, indices};
    for (std::size_t n = words.size(); n-- > 0;) {
        const bool is_narrow = words[n].most <= std::numeric_limits<std::uint32_t>::max();
        const type_ref& type = is_narrow ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
        sorted.first_word = stored(rows, converted(type, gather_term(items_of(indices), words[n].items)));
        sort("SQL", {sorted.first_word.items(), indices.items()}, make_order(direction::ascending, type));
    }
    return sorted;
}

untyped_vector ordered_rows(relation rows, const std::vector<sort_key>& keys, std::size_t wanted) {
    const std::vector<key_word> words = key_words(rows.all(), keys);
    if (rows.size >= fewest_preselected && wanted > 0 && wanted < rows.size / least_preselection_gain)
        rows.restrict_to(may_be_wanted(rows, words.front(), wanted));
    return sort_rows(rows.kept_rows(), words).indices;
}

} // namespace vex::detail::sql
