// A histogram is a table of counts. Each partition of the input fills one, and the output gets their sum.
#include "engines/table.hpp"
#include "primitives/even_bins.hpp"
#include "primitives/operands.hpp"
#include "primitives/output_columns.hpp"
#include "runtime/exchange.hpp"
#include "runtime/formula.hpp"

#include <vexil/detail/group_primitives.hpp>
#include <vexil/detail/primitives.hpp>
#include <vexil/error.hpp>

#include <limits>

namespace vex::detail {
namespace {

vector_storage& require_bins(const term& counts) {
    if (vector_of(counts).size() == 0)
        throw error("histogram: the counts are empty; give them one item for each bin");
    return resizable_of(counts);
}

/// Stores the sum of the partitions of `tables` in `counts`.
void add_up(const type_ref& counter, const vector_storage& tables, const term& counts) {
    vector_storage& output = resizable_of(counts);
    if (tables.shape().parts() == 1 && tables.shape().queues == output.shape().queues)
        return assign(counts, vector_term(counter, tables));

    const vector_storage addends(counter->size, output.shape());
    const term sums = apply_function(make_operator(standard_operator::sum, counts.type()),
                                     {counts, vector_term(counter, addends)});
    output.fill_zero();
    for (std::size_t part = 0; part < tables.shape().parts(); ++part) {
        if (tables.shape().part_size(part) == 0) continue;
        const transfer table{part, 0, output.size(), 0};
        all_to_all(tables, {&table, 1}, addends);
        assign(counts, sums);
    }
}

} // namespace

void histogram(const term& bins, const term& counts) {
    vector_storage& output = require_bins(counts);
    const layout shape = layout_finder("histogram").input("samples", bins).find(output.shape().queues);
    if (shape.size() == 0) return output.fill_zero();

    // Narrow counts wrap around, so they need no wide counters.
    const bool is_wide = counts.type()->size > 4 && shape.size() > std::numeric_limits<std::uint32_t>::max();
    const type_ref& counter = is_wide ? type_of<std::uint64_t>() : type_of<std::uint32_t>();
    if (shape.parts() == 1 && shape.queues == output.shape().queues && counter->size == output.item_bytes() &&
        !output.is_view() && !output_columns("histogram", {counts}).are_read_by(bins))
        return count_slots(bins, site::of(shape, 0), counter, output.part(0));

    const vector_storage tables(counter->size, tables_for(shape, output.size()));
    for (std::size_t part = 0; part < shape.parts(); ++part)
        if (shape.part_size(part) > 0) count_slots(bins, site::of(shape, part), counter, tables.part(part));
    add_up(counter, tables, counts);
}

void histogram(const term& samples, const bin_bound& low, const bin_bound& high, const term& counts) {
    const even_bins bins(storable(samples), low, high, require_bins(counts).size());
    histogram(bins.of_samples(), counts);
}

} // namespace vex::detail
