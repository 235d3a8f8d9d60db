// Finds the pairs of rows whose keys are equal. The keys of a row become one number. If those of the right
// side are distinct and dense, a lookup maps them to their rows; otherwise they are sorted and searched.
#include "algorithms/each/for_each.hpp"
#include "runtime/memory/buffer.hpp"
#include "sql/run/joins.hpp"
#include "sql/values/logic.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/compiled/algorithms/segments.hpp>

namespace vex::detail::sql {
namespace {

constexpr std::size_t buckets_per_row = 4;
constexpr std::size_t free_buckets = std::size_t{1} << 16;
constexpr range all_but_least{-std::numeric_limits<std::int64_t>::max(),
                              std::numeric_limits<std::int64_t>::max()};

/// A row's number is below `count`, or equal to it if the row matches none.
struct join_numbers {
    term left;
    term right;
    std::uint64_t count;
};

column exact_integers(const column& numbers) {
    numbers.bounds.require_room_for_null();
    if (!numbers.is_floating()) return numbers;
    const type_ref& type = type_of<std::int64_t>();
    return {kind::integer,
            formula(type,
                    formatted("return a == trunc(a) && fabs(a) < 9223372036854775808.0 ? (long)a : {};",
                              null_text(type)),
                    {{"a", as_reals(numbers)}}),
            true, all_but_least};
}

// Adding zero turns -0 into 0. All other bits than those of NaNs lie within these bounds.
column bits_of_reals(const column& reals) {
    constexpr std::int64_t infinity = 0x7ff0000000000000;
    return {kind::integer,
            unless_null(type_of<std::int64_t>(), "as_long((double)a + 0.0)", {reals}),
            reals.nullable,
            {all_but_least.least, infinity}};
}

/// Integers that are equal where the keys are.
std::pair<column, column> integer_keys(const work_range& rows, column a, column b) {
    require_same_class(a, b);
    if (a.is_floating() && b.is_floating()) return {bits_of_reals(a), bits_of_reals(b)};
    if (!a.is_string()) return {exact_integers(a), exact_integers(b)};
    share_pool(rows, {&a, &b});
    return {ordered(a), ordered(b)};
}

term number_within(const column& key, const range& bounds) {
    return formula(type_of<std::uint64_t>(),
                   formatted("return {} ? count : min((ulong)a - least, count);", null_test(key, "a")),
                   {{"a", key.items},
                    {"least", scalar_of(static_cast<std::uint64_t>(bounds.least))},
                    {"count", scalar_of(bounds.span() + 1)}});
}

/// Gives nothing if no rows can match.
std::optional<join_numbers> numbers_of(const work_range& left, const work_range& right,
                                       const std::pair<column, column>& key) {
    if (key.first.is_null() || key.second.is_null()) return std::nullopt;
    const auto [a, b] = integer_keys(left, key.first, key.second);
    const range both{std::max(a.bounds.least, b.bounds.least), std::min(a.bounds.most, b.bounds.most)};
    if (both.least > both.most) return std::nullopt;
    return join_numbers{lightened(left, number_within(a, both)), lightened(right, number_within(b, both)),
                        both.span() + 1};
}

term two_digits(const work_range& rows, const term& high, std::uint64_t highs, const term& low,
                std::uint64_t lows) {
    return lightened(
        rows,
        formula(type_of<std::uint64_t>(),
                "return high == highs || low == lows ? highs * lows : high * lows + low;",
                {{"high", high}, {"highs", scalar_of(highs)}, {"low", low}, {"lows", scalar_of(lows)}}));
}

// It has no branch, which a CPU would mispredict.
term number_if_kept(const relation& rows, const term& number, std::uint64_t count) {
    if (!rows.keep) return number;
    return formula(number.type(), "return min(number | ((ulong)keep - 1), count);",
                   {{"keep", *rows.keep}, {"number", number}, {"count", scalar_of(count)}});
}

/// A bucket holds one more than the row with its number, or else 0. Gives nothing if two rows have one
/// number.
std::optional<untyped_vector> lookup_of_rows(const relation& rows, const join_numbers& numbers,
                                             right_keys keys) {
    // The bucket after the last stays empty, and the next tells of repeats.
    const untyped_vector lookup(type_of<row_index>(), rows.queue, numbers.count + 2);
    fill_zero(rows.queue, lookup.memory());
    const char* entry = keys == right_keys::distinct
                            ? "if (number < count) lookup[number] = keep * (i + 1);\nreturn 0;"
                            : "return keep && number < count && atomic_xchg(lookup + number, i + 1) && "
                              "atomic_xchg(lookup + count + 1, 1);";
    for_each(rows.all(), fused(formula(type_of<int>(), entry,
                                       {{"lookup", lookup.address()},
                                        {"count", scalar_of(numbers.count)},
                                        {"keep", rows.keep.value_or(scalar_of(1))},
                                        {"number", numbers.right},
                                        {"i", row_numbers(rows.size)}})));
    row_index has_repeats = 0;
    if (keys != right_keys::distinct) lookup.read(numbers.count + 1, 1, &has_repeats);
    return has_repeats == 0 ? std::optional(lookup) : std::nullopt;
}

row_pairs match_by_lookup(const relation& left, const join_numbers& numbers, const untyped_vector& lookup) {
    const auto buckets = [&](const term& number) {
        return gather_term(converted(type_of<row_index>(), number), lookup.items());
    };
    const untyped_vector matched =
        rows_where(left.all(), buckets(number_if_kept(left, numbers.left, numbers.count)));
    const term partners = formula(type_of<row_index>(), "return bucket - 1;",
                                  {{"bucket", gather_term(items_of(matched), buckets(numbers.left))}});
    return {matched, stored(left.all().resized(matched.size()), partners)};
}

/// The rows that may match, and their numbers.
std::pair<untyped_vector, untyped_vector> candidates(const relation& side, const term& numbers,
                                                     std::uint64_t count) {
    const work_range rows = side.all();
    const untyped_vector all = stored(rows, number_if_kept(side, numbers, count));
    const untyped_vector chosen =
        rows_where(rows, formula(type_of<int>(), "return number < count;",
                                 {{"number", all.items()}, {"count", scalar_of(count)}}));
    return {chosen, stored(rows.resized(chosen.size()), gather_term(chosen.items(), all.items()))};
}

row_pairs no_pairs(const backend::command_queue& queue) {
    return {{type_of<row_index>(), queue}, {type_of<row_index>(), queue}};
}

row_pairs match_by_search(const relation& left, const relation& right, const join_numbers& numbers) {
    const auto [left_rows, needles] = candidates(left, numbers.left, numbers.count);
    const auto [right_rows, sorted] = candidates(right, numbers.right, numbers.count);
    const std::size_t size = needles.size();
    if (size == 0 || sorted.size() == 0) return no_pairs(left.queue);

    const function_ref order = make_order(direction::ascending, sorted.type());
    sort("SQL", {sorted.items(), right_rows.items()}, order);
    const untyped_vector begins(type_of<row_index>(), left.queue, size);
    const untyped_vector ends(type_of<row_index>(), left.queue, size);
    search(bound_kind::lower, sorted.items(), needles.items(), begins.items(), order);
    search(bound_kind::upper, sorted.items(), needles.items(), ends.items(), order);

    const untyped_vector offsets(type_of<std::uint64_t>(), left.queue, size + 1);
    std::uint64_t count = 0;
    scan(scan_kind::exclusive,
         formula(offsets.type(), "return i < size ? ends[i] - begins[i] : 0;",
                 {{"begins", begins.address()},
                  {"ends", ends.address()},
                  {"size", scalar_of(size)},
                  {"i", indices(size + 1)}}),
         offsets.items(), make_operator(standard_operator::sum, offsets.type()), &count);
    offsets.read(size, 1, &count);
    if (count > most_rows) decline("a join has more than {} rows on one device", most_rows);

    const untyped_vector needle(type_of<row_index>(), left.queue);
    const untyped_vector ordinal(type_of<row_index>(), left.queue);
    expand_segments(offsets.items(), needle.items(), ordinal.items());
    const term places =
        formula(type_of<row_index>(), "return begin + ordinal;",
                {{"begin", gather_term(needle.items(), begins.items())}, {"ordinal", ordinal.items()}});
    return {stored(left.all().resized(count), gather_term(needle.items(), left_rows.items())),
            stored(left.all().resized(count), gather_term(places, right_rows.items()))};
}

} // namespace

row_pairs matching_rows(const relation& left, const relation& right,
                        const std::vector<std::pair<column, column>>& keys, right_keys repeats) {
    std::optional<join_numbers> all;
    bool is_exact = true;
    for (const auto& key : keys) {
        const std::optional<join_numbers> next = numbers_of(left.all(), right.all(), key);
        if (!next || left.size == 0 || right.size == 0) return no_pairs(left.queue);
        if (!all)
            all = next;
        else if (all->count > std::numeric_limits<std::uint64_t>::max() / next->count)
            is_exact = false;
        else
            all = {two_digits(left.all(), all->left, all->count, next->left, next->count),
                   two_digits(right.all(), all->right, all->count, next->right, next->count),
                   all->count * next->count};
    }

    const bool is_dense =
        all->count < std::min(buckets_per_row * (left.size + right.size) + free_buckets, most_rows);
    const auto lookup =
        is_dense ? lookup_of_rows(right, *all, is_exact ? repeats : right_keys::may_repeat) : std::nullopt;
    row_pairs pairs = lookup ? match_by_lookup(left, *all, *lookup) : match_by_search(left, right, *all);
    pairs.is_exact = is_exact;
    return pairs;
}

} // namespace vex::detail::sql
