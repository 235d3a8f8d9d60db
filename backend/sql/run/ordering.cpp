#include "sql/run/ordering.hpp"

#include "algorithms/each/for_each.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/compiled/algorithms/order.hpp>

namespace vex::detail::sql {
namespace {

constexpr std::uint64_t largest_word = std::numeric_limits<std::uint64_t>::max();

// With fewer rows, or a larger part of them wanted, it is as quick to sort all.
constexpr std::size_t fewest_preselected = std::size_t{1} << 16;
constexpr std::size_t least_preselection_gain = 8;

// No number has all bits alike, which leaves both ends for NULL. Adding zero turns -0 into 0.
key_word word_of_reals(const sort_key& key) {
    const std::string body =
        formatted("const ulong bits = as_ulong(a + 0.0);\nconst ulong word = bits >> 63 ? ~bits : bits | 1ul "
                  "<< 63;\nreturn a != a ? for_null : word ^ flipped;");
    return {formula(type_of<std::uint64_t>(), body,
                    {{"a", as_reals(key.items)},
                     {"for_null", scalar_of(key.way.has_nulls_last ? largest_word : 0)},
                     {"flipped", scalar_of(key.way.descends ? largest_word : 0)}}),
            largest_word};
}

key_word word_of_integers(const sort_key& key) {
    const column items = ordered(key.items);
    const std::uint64_t most = items.bounds.span() + (items.nullable ? 1 : 0);
    const std::uint64_t first = items.nullable && !key.way.has_nulls_last ? 1 : 0;
    const std::uint64_t origin = key.way.descends ? static_cast<std::uint64_t>(items.bounds.most) + first
                                                  : static_cast<std::uint64_t>(items.bounds.least) - first;
    const std::string body = formatted("return {} ? for_null : {}", null_test(items, "a"),
                                       key.way.descends ? "origin - (ulong)a;" : "(ulong)a - origin;");
    return {formula(type_of<std::uint64_t>(), body,
                    {{"a", items.items},
                     {"origin", scalar_of(origin)},
                     {"for_null", scalar_of(key.way.has_nulls_last ? most : 0)}}),
            most};
}

std::optional<key_word> in_one_word(const key_word& high, const key_word& low) {
    if (low.most == largest_word || high.most > (largest_word - low.most) / (low.most + 1))
        return std::nullopt;
    return key_word{formula(type_of<std::uint64_t>(), "return high * base + low;",
                            {{"high", high.items}, {"base", scalar_of(low.most + 1)}, {"low", low.items}}),
                    high.most * (low.most + 1) + low.most};
}

/// A condition that keeps the first `wanted` rows, and those that tie with the last in their first word.
term may_be_wanted(const relation& rows, const key_word& first, std::size_t wanted) {
    const untyped_vector words =
        stored(rows.all(), formula(type_of<std::uint64_t>(), "return keep ? word : ~0ul;",
                                   {{"keep", rows.keep.value_or(scalar_of(1))}, {"word", first.items}}));
    const untyped_vector best(words.type(), rows.queue);
    top_k(words.items(), wanted, {best.items()}, make_order(direction::ascending, words.type()));
    std::uint64_t last = 0;
    best.read(wanted - 1, 1, &last);
    return formula(type_of<int>(), "return word <= last;",
                   {{"word", words.items()}, {"last", scalar_of(last)}});
}

/// The most significant first. There is at least one.
std::vector<key_word> key_words(const work_range& rows, const std::vector<sort_key>& keys) {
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
    if (words.empty()) words.push_back({scalar_of(std::uint64_t{0}), 0});
    return words;
}

/// The indices of the rows that count, after a stable sort.
untyped_vector sorted_rows(const relation& rows, const std::vector<key_word>& words) {
    const untyped_vector order = rows.kept_rows();
    for (std::size_t n = words.size(); n-- > 0;) {
        const bool is_narrow = words[n].most <= std::numeric_limits<std::uint32_t>::max();
        const type_ref& type = is_narrow ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
        const untyped_vector word = stored(rows.all().resized(order.size()),
                                           converted(type, gather_term(items_of(order), words[n].items)));
        sort("SQL", {word.items(), order.items()}, make_order(direction::ascending, type));
    }
    return order;
}

untyped_vector word_starts(const work_range& rows, const std::vector<key_word>& words) {
    const untyped_vector starts = zeros_for(rows);
    for (const key_word& word : words)
        for_each(rows, starts.items(),
                 formula(starts.type(), "return starts || (i > 0 && words[i] != words[i - 1]);",
                         {{"starts", starts.items()},
                          {"words", stored(rows, word.items).address()},
                          {"i", row_numbers(rows.size)}}));
    return starts;
}

row_classes classes_by(const relation& rows, std::vector<key_word> words) {
    const untyped_vector order = sorted_rows(rows, words);
    const untyped_vector of_row = zeros_for(rows.all());
    if (order.size() == 0) return {order, of_row};
    const work_range kept = rows.all().resized(order.size());
    for (key_word& word : words)
        word.items = gather_term(items_of(order), word.items);
    const untyped_vector numbers = word_starts(kept, words);
    scan(scan_kind::inclusive, numbers.items(), numbers.items(),
         make_operator(standard_operator::sum, numbers.type()), nullptr);

    row_index last = 0;
    numbers.read(kept.size - 1, 1, &last);
    const untyped_vector firsts(order.type(), rows.queue, static_cast<std::size_t>(last) + 1);
    for_each(kept, formula(type_of<int>(),
                           "if (i == 0 || numbers[i] != numbers[i - 1]) firsts[numbers[i]] = row;\n"
                           "return of_row[row] = numbers[i];",
                           {{"firsts", firsts.address()},
                            {"of_row", of_row.address()},
                            {"numbers", numbers.address()},
                            {"row", order.items()},
                            {"i", row_numbers(kept.size)}}));
    return {firsts, of_row};
}

std::vector<key_word> group_words(const relation& rows, const std::vector<column>& keys) {
    std::vector<sort_key> order;
    for (const column& key : keys) {
        if (key.wholes) decline("a group may hold both an integer and an equal real");
        order.push_back({key});
    }
    return key_words(rows.all(), order);
}

} // namespace

key_word group_word(const relation& rows, const std::vector<column>& keys) {
    const std::vector<key_word> words = group_words(rows, keys);
    if (words.size() == 1) return words.front();
    const auto [firsts, of_row] = classes_by(rows, words);
    return {converted(type_of<std::uint64_t>(), items_of(of_row)),
            std::max<std::size_t>(firsts.size(), 1) - 1};
}

row_classes distinct_rows(const relation& rows, const std::vector<column>& keys) {
    return classes_by(rows, group_words(rows, keys));
}

untyped_vector run_starts(const work_range& rows, const std::vector<sort_key>& keys) {
    return keys.empty() ? zeros_for(rows) : word_starts(rows, key_words(rows, keys));
}

untyped_vector ordered_rows(relation rows, const std::vector<sort_key>& keys, std::size_t wanted) {
    const std::vector<key_word> words = key_words(rows.all(), keys);
    if (rows.size >= fewest_preselected && wanted > 0 && wanted < rows.size / least_preselection_gain)
        rows.restrict_to(may_be_wanted(rows, words.front(), wanted));
    return sorted_rows(rows, words);
}

} // namespace vex::detail::sql
