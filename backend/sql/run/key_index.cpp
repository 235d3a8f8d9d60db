#include "sql/run/key_index.hpp"

#include "columns/string_order.hpp"
#include "sql/values/arithmetic.hpp"
#include "sql/values/logic.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"

#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/compiled/algorithms/segments.hpp>

#include <bit>
#include <cmath>

namespace vex::detail::sql {
namespace {

constexpr std::size_t grid_points_per_row = 8;
constexpr std::size_t cached_buckets = std::size_t{1} << 17;
constexpr std::size_t sorting_bytes_per_row = 5 * sizeof(row_index);

/// Integers that are equal where the keys are equal to some of `indexed`. They are NULL where none can be.
column integers_for(const work_range& rows, const column& keys, const column& indexed) {
    require_same_class(keys, indexed);
    if (keys.is_null() || indexed.is_null()) return {};
    const type_ref& type = type_of<std::int64_t>();
    if (keys.is_string()) {
        const column coded = narrowed(rows, keys);
        const term hashes = converted(type, string_hashes(coded.strings->on_device()));
        return looked_up(
            coded, {kind::integer, items_of(stored(rows.resized(coded.strings->size()), hashes)), false});
    }
    if (indexed.is_floating()) // adding zero turns -0 into 0
        return {kind::integer, unless_null(type, "as_long(a + 0.0)", {cast_to_real(keys)}), keys.nullable};
    keys.bounds.require_room_for_null();
    if (!keys.is_floating()) return keys;
    const std::string whole =
        formatted("return a == trunc(a) && fabs(a) < 9223372036854775808.0 ? (long)a : {};", null_text(type));
    return {kind::integer, formula(type, whole, {{"a", as_reals(keys)}}), true};
}

/// Adds a key to the number of a point in a grid. A number that is `points` lies outside.
term with_grid_digit(const std::optional<term>& high, std::uint64_t points, const column& key,
                     const range& bounds) {
    const term count = scalar_of(bounds.span() + 1);
    term low = formula(
        type_of<std::uint64_t>(),
        formatted("return {} ? count : min((ulong)a - least, count);", null_test(key, "a")),
        {{"a", key.items}, {"least", scalar_of(static_cast<std::uint64_t>(bounds.least))}, {"count", count}});
    if (!high) return low;
    return formula(low.type(), "return high == points || low == count ? points * count : high * count + low;",
                   {{"high", *high}, {"points", scalar_of(points)}, {"low", low}, {"count", count}});
}

/// Mixes a key into a hash, which is odd unless some key is NULL, and then 0.
term with_hashed_key(const std::optional<term>& hash, const column& key) {
    return formula(type_of<std::uint64_t>(),
                   formatted("const ulong mixed = (hash + (ulong)a) * 0x9e3779b97f4a7c15ul;\n"
                             "return hash == 0 || {} ? 0 : (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93ul | 1;",
                             null_test(key, "a")),
                   {{"hash", hash.value_or(literal_of(std::uint64_t{1}))}, {"a", key.items}});
}

double grid_points(const std::vector<column>& keys) {
    double points = 1;
    for (const column& key : keys)
        points *=
            key.is_string() || key.is_floating() ? HUGE_VAL : static_cast<double>(key.bounds.span()) + 1;
    return points;
}

std::size_t most_buckets(std::size_t room) {
    return std::min(room / sizeof(row_index), most_rows - 1);
}

} // namespace

bool key_index::suits_grid(const std::vector<column>& keys, std::size_t rows, std::size_t room) {
    return grid_points(keys) <=
           static_cast<double>(std::min(grid_points_per_row * rows + cached_buckets, most_buckets(room)));
}

key_index::key_index(const work_range& rows, std::vector<column> keys, use purpose, std::size_t probes,
                     std::size_t room)
    : keys_(std::move(keys)), entries_(type_of<row_index>(), rows.queue) {
    if (suits_grid(keys_, rows.size + probes, room)) {
        buckets_ = static_cast<std::size_t>(grid_points(keys_));
        const bool may_be_direct = purpose == use::membership || rows.size <= buckets_;
        if (may_be_direct && enter_rows(rows, purpose)) return;
    } else {
        const std::size_t wanted = std::max(4 * rows.size, std::min(64 * rows.size, cached_buckets));
        buckets_ = std::bit_floor(std::max<std::size_t>(std::min(wanted, most_buckets(room) / 2), 2));
        hash_bits_ = std::countr_zero(buckets_);
    }
    if (buckets_ * sizeof(row_index) + rows.size * sorting_bytes_per_row > room)
        decline("the index for a join would be over the memory budget");
    enter_runs(rows);
}

std::size_t key_index::bytes() const {
    return sizeof(row_index) * (entries_.size() + (runs_ ? 2 * runs_->rows.size() : 0));
}

term key_index::buckets_of(const work_range& rows, const std::vector<column>& keys) const {
    std::optional<term> number;
    std::uint64_t points = 1;
    for (std::size_t n = 0; n < keys.size(); ++n) {
        const column key = lightened(rows, integers_for(rows, keys[n], keys_[n]));
        number = lightened(rows, is_exact() ? with_grid_digit(number, points, key, keys_[n].bounds)
                                            : with_hashed_key(number, key));
        points *= keys_[n].bounds.span() + 1;
    }
    if (is_exact()) return converted(type_of<row_index>(), number.value_or(scalar_of(0)));
    return formula(type_of<row_index>(), "return hash == 0 ? 1ul << bits : hash >> (64 - bits);",
                   {{"hash", *number}, {"bits", scalar_of(hash_bits_)}});
}

term key_index::entries_of(const term& buckets) const {
    return gather_term(buckets, entries_.items());
}

// Returns false if a bucket has several rows, and that matters. The entry after the empty one tells of them.
bool key_index::enter_rows(const work_range& rows, use purpose) {
    entries_ = zeros_for(rows.resized(buckets_ + 2));
    const char* entry = purpose == use::pairs_by_key
                            ? "if (bucket < count) entries[bucket] = i + 1;\nreturn 0;"
                            : "return bucket < count && atomic_xchg(entries + bucket, i + 1) && "
                              "atomic_max(entries + count + 1, 1);";
    for_each(rows, fused(formula(type_of<int>(), entry,
                                 {{"entries", entries_.address()},
                                  {"count", scalar_of(static_cast<row_index>(buckets_))},
                                  {"bucket", buckets_of(rows, keys_)},
                                  {"i", row_numbers(rows.size)}})));
    row_index has_repeats = 0;
    if (purpose == use::pairs) entries_.read(buckets_ + 1, 1, &has_repeats);
    return has_repeats == 0;
}

// The entries of runs replace any that enter_rows has made.
void key_index::enter_runs(const work_range& rows) {
    if (entries_.size() == 0) entries_ = zeros_for(rows.resized(buckets_ + 1));
    const untyped_vector buckets = stored(rows, converted(type_of<std::uint32_t>(), buckets_of(rows, keys_)));
    runs_ = {stored(rows, row_numbers(rows.size)), {type_of<row_index>(), rows.queue, rows.size}};
    sort("SQL", {buckets.items(), runs_->rows.items()}, make_order(direction::ascending, buckets.type()));

    const std::vector<named_term> arguments{{"entries", entries_.address()},
                                            {"lengths", runs_->lengths.address()},
                                            {"buckets", buckets.address()},
                                            {"count", scalar_of(static_cast<std::uint32_t>(buckets_))},
                                            {"size", scalar_of(static_cast<row_index>(rows.size))},
                                            {"i", row_numbers(rows.size)}};
    const char* open_runs = "if (b < count && (i == 0 || buckets[i - 1] != b)) entries[b] = i + 1;";
    const char* close_runs = "if (b < count && (i + 1 == size || buckets[i + 1] != b))\n"
                             "    lengths[entries[b] - 1] = i + 2 - entries[b];";
    for (const char* step : {open_runs, close_runs})
        for_each(rows, formula(type_of<int>(), formatted("const uint b = buckets[i];\n{}\nreturn 0;", step),
                               arguments));
}

term key_index::has_match(const work_range& rows, const std::vector<column>& keys) const {
    return formula(type_of<int>(), "return entry != 0;", {{"entry", entries_of(buckets_of(rows, keys))}});
}

bool key_index::for_each_piece(const relation& rows, const std::vector<column>& keys, piece_sizes& sizes,
                               const std::function<bool(const row_pairs&)>& take) const {
    const term buckets = buckets_of(rows.all(), keys);
    term if_kept = buckets;
    if (rows.keep) // it has no branch, which a CPU would mispredict
        if_kept = formula(buckets.type(), "return min((uint)(bucket | (keep - 1)), count);",
                          {{"keep", *rows.keep},
                           {"bucket", buckets},
                           {"count", scalar_of(static_cast<std::uint32_t>(buckets_))}});
    const untyped_vector matched = rows_where(rows.all(), entries_of(if_kept));
    const work_range found = rows.all().resized(matched.size());
    const untyped_vector firsts =
        stored(found, formula(matched.type(), "return entry - 1;",
                              {{"entry", gather_term(items_of(matched), entries_of(buckets))}}));
    if (!runs_ || found.size == 0) return take({matched, firsts});

    const untyped_vector offsets = offsets_of(found, gather_term(firsts.items(), runs_->lengths.items()));
    for (std::uint64_t begin = 0, total = last_offset(offsets); begin < total;) {
        const work_range piece = found.resized(std::min<std::uint64_t>(sizes.take(), total - begin));
        const untyped_vector owners(type_of<row_index>(), rows.queue);
        expand_segments(formula(offsets.type(), "return min(max(offset, begin) - begin, size);",
                                {{"offset", offsets.items()},
                                 {"begin", scalar_of(begin)},
                                 {"size", scalar_of<std::uint64_t>(piece.size)}}),
                        owners.items(), std::nullopt);
        const auto of_owner = [&](const untyped_vector& items) {
            return gather_term(items_of(owners), items.items());
        };
        const term places = formula(owners.type(), "return first + (pair - offset);",
                                    {{"first", of_owner(firsts)},
                                     {"pair", indices(piece.size, begin)},
                                     {"offset", of_owner(offsets)}});
        begin += piece.size;
        if (!take({stored(piece, of_owner(matched)), stored(piece, gather_term(places, runs_->rows.items())),
                   begin == total}))
            return false;
    }
    return true;
}

} // namespace vex::detail::sql
