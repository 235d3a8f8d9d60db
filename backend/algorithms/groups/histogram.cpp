// A histogram is a bin set of counts. Each partition of the input fills one, and the output gets their sum.
// Weights go the same way, unless the bins are too many for a set. They are then sorted by bin.
#include "algorithms/each/operands.hpp"
#include "algorithms/each/output_columns.hpp"
#include "algorithms/each/records.hpp"
#include "algorithms/fold/count_type.hpp"
#include "algorithms/groups/bins.hpp"
#include "algorithms/groups/even_bins.hpp"
#include "launch/known_launches.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/groups.hpp>
#include <vexil/compiled/algorithms/segments.hpp>
#include <vexil/error.hpp>

#include <limits>

namespace vex::detail {
namespace {

vector_storage require_bins(const term& counts) {
    if (vector_of(counts).size() == 0)
        throw error("histogram: the counts are empty; give them one item for each bin");
    return resizable_of(counts);
}

/// Stores the sum of the partitions of `sets` in `counts`.
void add_up(const type_ref& counter, const vector_storage& sets, const term& counts) {
    vector_storage output = resizable_of(counts);
    if (sets.shape().parts() == 1 && sets.shape().queues == output.shape().queues)
        return assign(counts, vector_term(counter, sets));

    const vector_storage addends(counter->size, output.shape());
    const term sums = apply_function(make_operator(standard_operator::sum, counts.type()),
                                     {counts, vector_term(counter, addends)});
    output.fill_zero();
    for (std::size_t part = 0; part < sets.shape().parts(); ++part) {
        if (sets.shape().part_size(part) == 0) continue;
        const transfer table{part, 0, output.size(), 0};
        all_to_all(sets, {&table, 1}, addends);
        assign(counts, sums);
    }
}

/// Items that have no bin go to one more, whose total is dropped.
void weigh_by_sorting(const term& bins, const term& weights, const layout& shape,
                      const vector_storage& output, const callable& sum) {
    require_unrecorded("a histogram with weights, whose bins do not fit a table,");
    const std::uint64_t count = output.size();
    const type_ref& key = count_type_for(count + 1);
    const records items{
        formula(key, "return min((ulong)bin, count);", {{"bin", bins}, {"count", scalar_of(count)}}),
        weights};
    const scratch_records sorted(items, shape);
    const callable order = make_order(direction::ascending, key);
    sort("histogram", items, sorted.items(), order);

    const type_ref& index = count_type_for(shape.size());
    const term offsets = vector_term(index, {index->size, layout::share(shape.queues, count + 2)});
    search(bound_kind::lower, sorted.items().keys, converted(key, indices(count + 2)), offsets, order);

    const std::uint64_t zero = 0;
    const vector_storage totals(output.item_bytes(), layout::share(shape.queues, count + 1));
    segmented_reduce(*sorted.items().values, offsets, vector_term(weights.type(), totals), sum, &zero);
    send_items(totals, totals.shape(), output);
}

even_bins bins_over(const term& samples, const bin_bound& low, const bin_bound& high, const term& counts) {
    const bool is_narrow = samples.type()->kind == type_kind::narrow_real;
    return {is_narrow ? converted(type_of<float>(), samples) : storable(samples), low, high,
            require_bins(counts).size()};
}

void count_samples(term& bins, const term& counts) {
    vector_storage output = require_bins(counts);
    const layout shape = layout_finder("histogram").input("samples", bins).find(output.shape().queues);
    if (shape.size() == 0) return output.fill_zero();

    // Narrow counts wrap around, so they need no wide counters.
    const bool is_wide = counts.type()->size > 4 && shape.size() > std::numeric_limits<std::uint32_t>::max();
    const type_ref& counter = is_wide ? type_of<std::uint64_t>() : type_of<std::uint32_t>();
    if (shape.parts() == 1 && shape.queues == output.shape().queues && counter->size == output.item_bytes() &&
        !output.is_view() && !output_columns("histogram", {counts}).are_read_by(bins))
        return count_bins(bins, work_range::of(shape, 0), counter, output.part(0));

    const vector_storage sets(counter->size, bins_for(shape, output.size()));
    for (std::size_t part = 0; part < shape.parts(); ++part)
        if (shape.part_size(part) > 0)
            count_bins(bins, work_range::of(shape, part), counter, sets.part(part));
    add_up(counter, sets, counts);
}

} // namespace

void histogram(term bins, const term& counts) {
    call_signature signature("histogram", {});
    signature.add(bins);
    signature.add(counts);
    repeat_or_do(signature, [&] { count_samples(bins, counts); }, 2); // the first may clear the counts
}

void histogram(const term& samples, const bin_bound& low, const bin_bound& high, const term& counts) {
    histogram(bins_over(samples, low, high, counts).of_samples(), counts);
}

void histogram(term bins, term weights, const term& totals) {
    vector_storage output = require_bins(totals);
    const layout shape = layout_finder("histogram")
                             .input("samples", bins)
                             .input("weights", weights)
                             .find(output.shape().queues);
    if (shape.size() == 0) return output.fill_zero();

    const type_ref& type = totals.type();
    const callable sum = make_operator(standard_operator::sum, type);
    bin_sets sets(weights, type, sum, shape);
    if (output.size() > sets.most_bins())
        return weigh_by_sorting(storable(bins), converted(type, weights), shape, output, sum);

    const layout tables = bins_for(shape, output.size());
    sets.fill(bins, tables);
    const term filled = formula(type, "return has_items ? total : 0;",
                                {{"has_items", sets.marks()}, {"total", sets.totals()}});
    if (shape.parts() == 1 && shape.queues == output.shape().queues) return assign(totals, filled);

    const vector_storage addends(type->size, tables);
    assign(vector_term(type, addends), filled);
    add_up(type, addends, totals);
}

void histogram(const term& samples, const bin_bound& low, const bin_bound& high, const term& weights,
               const term& totals) {
    histogram(bins_over(samples, low, high, totals).of_samples(), weights, totals);
}

} // namespace vex::detail
