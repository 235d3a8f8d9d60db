#include "sparse/column_map.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "algorithms/groups/bins.hpp"
#include "sparse/tuning.hpp"
#include "terms/formula.hpp"

#include <bit>
#include <numeric>

namespace vex::detail {
namespace {

/// The same columns, of which the more popular come first among those of each holder.
buffer by_popularity(const workbench& bench, const buffer& copied, const buffer& popularity,
                     const std::vector<std::size_t>& holder_starts) {
    const type_ref& number = bench.number;
    buffer ranked(bench.queue, copied.bytes());
    for (std::size_t holder = 0; holder + 1 < holder_starts.size(); ++holder) {
        const std::size_t first = holder_starts[holder];
        const std::size_t count = holder_starts[holder + 1] - first;
        if (count == 0) continue;
        const auto share_of = [&](const buffer& all) {
            return buffer_term(number, all.window(first * number->size, count * number->size));
        };
        const buffer keys = bench.keys(count);
        for_each(bench.range(count), buffer_term(type_of<std::uint64_t>(), keys),
                 formula(type_of<std::uint64_t>(), "return ~(ulong)uses;",
                         {{"uses", gather_term(share_of(copied), buffer_term(number, popularity))}}));
        for_each(bench.range(count), share_of(ranked),
                 gather_term(buffer_term(number, bench.sort(keys)), share_of(copied)));
    }
    return ranked;
}

} // namespace

buffer find_popular_columns(const workbench& bench, const lane_source& rows) {
    const type_ref& number = bench.number;
    const std::size_t entries = rows.columns.bytes() / number->size;
    if (rows.follows_patterns || !may_have_popular_columns(bench.queue, rows.column_end, entries)) return {};

    const std::size_t stride = sampling_stride(entries);
    const std::size_t samples = divide_up(entries, stride);
    const term sampled = formula(type_of<std::uint64_t>(), "return sample * stride;",
                                 {{"sample", position_term()}, {"stride", scalar_of(stride)}});
    const buffer counts = bench.numbers(rows.column_end);
    count_bins(gather_term(sampled, buffer_term(number, rows.columns)), bench.range(samples), number, counts);

    const term uses = buffer_term(number, counts);
    const work_range all = bench.range(rows.column_end);
    for_each(all, uses,
             formula(number, "return uses < least ? 0 : uses;",
                     {{"uses", uses}, {"least", scalar_of(popular_count(rows.column_end, samples))}}));
    std::uint64_t covered = 0;
    reduce_range(fold_of_values(plain_operator(number, make_operator(standard_operator::sum, number)), uses),
                 all)
        .read_bytes(bench.queue, 0, number->size, &covered, completion::blocking);
    return copying_pays(covered, samples) ? counts : buffer();
}

column_map renumber_columns(const workbench& bench, lane_source& rows, const layout& columns,
                            std::size_t part, const buffer& popularity) {
    column_map map{.first_own = columns.offsets[part], .is_by_popularity = popularity.bytes() > 0};
    map.own = map.is_by_popularity ? 0 : columns.part_size(part);
    const std::size_t entries = rows.columns.bytes() / bench.number->size;
    if (map.own == columns.size() || entries == 0) return map;

    const buffer by_column =
        map.is_by_popularity ? popularity : bench.zeros(byte_count(columns.size(), bench.number->size));
    const bound_recipe code = bench.program("device/number_columns.cl");
    const argument_list shared =
        argument_list().add(entries).add(rows.columns).add(map.first_own).add(map.own).add(by_column);
    bench.run(code, "mark_copies", entries, 1,
              argument_list(shared).add(std::uint32_t{map.is_by_popularity}));
    map.copied = bench.places_where(bench.vector(bench.number, by_column), columns.size());

    const std::vector<std::size_t> starts = bench.count_below(bench.number, map.copied, columns.offsets);
    map.copies_by_holder.resize(columns.parts());
    std::transform(starts.begin() + 1, starts.end(), starts.begin(), map.copies_by_holder.begin(),
                   std::minus());
    if (map.is_by_popularity) map.copied = by_popularity(bench, map.copied, popularity, starts);
    const std::size_t copies = starts.back();
    bench.run(code, "number_copies", copies, 1, argument_list(shared).add(copies).add(map.copied));
    rows.column_end = map.own + copies;

    if (map.is_by_popularity) {
        const auto bits = static_cast<std::uint32_t>(std::bit_width(copies));
        const buffer keys = bench.keys(entries);
        bench.run(code, "key_entries", entries, 1,
                  argument_list(shared).add(rows.lanes).add(rows.firsts).add(bits).add(keys));
        map.order = bench.sort(keys);
        rows.columns = bench.low_bits(keys, bits);
    } else {
        rows.columns = bench.numbers(entries);
        bench.run(code, "renumber_columns", entries, 1, argument_list(shared).add(rows.columns));
    }
    return map;
}

} // namespace vex::detail
