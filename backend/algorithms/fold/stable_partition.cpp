// One pass counts the kept items, which tells a second where the rejected ones begin. Each partition orders
// its own items; an exchange then brings the kept ones of all partitions together.
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/repartition.hpp"
#include "algorithms/fold/count_type.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "algorithms/fold/selection.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "terms/formula.hpp"
#include "terms/resident_value.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/types.hpp>

namespace vex::detail {
namespace {

/// Each partition has kept `first_kept` items before it, and keeps `kept`. A lone one also stores that.
sink parting_sink(const selection& chosen, const std::vector<term>& targets, const term& first_kept,
                  const term& kept, const vector_storage& lone_count) {
    const type_ref& word = type_of<std::uint64_t>();
    const type_ref& counter = chosen.items().op.accumulator;
    sink out = chosen.kept(rejected::appended).sink_to(targets);
    out.code.reader("first_kept", counter, first_kept)
        .reader("room", counter, kept)
        .reader("is_last", word, scalar_of(std::uint64_t{lone_count.size()}))
        .writer("kept_count", word, vector_term(word, lone_count));
    return out;
}

/// The count goes from pass to pass on the device, so the host waits only once.
std::size_t partition_alone(const term& items, const term& condition, const layout& shape,
                            const term& targets) {
    const auto chosen = [&] { return selection::where(items, condition, shape.size()); };
    const type_ref& counter = count_type_for(shape.size());
    const auto signature_of_pass = [&](const char* pass) {
        call_signature signature(pass, {});
        signature.add(shape);
        signature.add(items);
        signature.add(condition);
        return signature;
    };

    call_signature counting = signature_of_pass("count the kept items");
    const buffer kept = repeat_or_reduce(counting, counter->size, backend::MEM_READ_WRITE, [&] {
        return reduce_range(chosen().items(), work_range::of(shape, 0), backend::MEM_READ_WRITE);
    });

    call_signature moving = signature_of_pass("move the kept items first");
    moving.add(targets);
    moving.add(kept);
    return repeat_or_count(moving, [&] {
        const selection parts = chosen();
        vector_storage count = allocate_count(shape, count_place::host);
        const auto total = std::make_shared<resident_value>(resident_value{{{shape.queues.front(), kept}}});
        const sink out = parting_sink(parts, columns_of(targets), scalar_of(std::uint64_t{0}),
                                      resident_term(counter, total), count);
        scan(parts.items(), out, nullptr, shape);
        return count;
    });
}

void partition_locally(const selection& chosen, const kept_counts& counted, const layout& shape,
                       const std::vector<term>& targets) {
    std::vector<std::uint64_t> kept(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part)
        kept[part] = counted.offsets[part + 1] - counted.offsets[part];

    const type_ref& word = type_of<std::uint64_t>();
    const sink out = parting_sink(chosen, targets, per_partition_term(word, counted.offsets),
                                  per_partition_term(word, kept), vector_storage(word->size));
    scan(chosen.items(), out, nullptr, shape, counted.summaries);
}

std::vector<transfer> kept_then_rejected(const kept_counts& counted, const layout& shape) {
    std::vector<transfer> transfers;
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const std::size_t kept_before = counted.offsets[part];
        const std::size_t rejected_before = shape.offsets[part] - kept_before;
        const std::size_t kept = counted.offsets[part + 1] - kept_before;
        transfers.push_back({part, 0, kept, kept_before});
        transfers.push_back({part, kept, shape.part_size(part) - kept, counted.total() + rejected_before});
    }
    return transfers;
}

std::size_t partition_into(const char* operation, term items, term condition, const term& outputs) {
    const output_columns columns(operation, columns_of(outputs));
    layout_finder operands(operation);
    const layout shape =
        operands.target("outputs", outputs).input("items", items).input("condition", condition).find();
    operands.size_targets(shape);
    if (shape.size() == 0) return 0;

    require_unrecorded();
    const bool is_alone = shape.parts() == 1 && ranks_of(shape.queues).size() == 1;
    if (is_alone && !columns.are_read_by(items) && !columns.are_read_by(condition))
        return rehearsed([&] { return partition_alone(items, condition, shape, outputs); });

    const selection chosen = selection::where(items, condition, shape.size());
    const kept_counts counted = count_kept(chosen.items(), shape);
    const output_columns::scratch local = columns.allocate(shape);
    partition_locally(chosen, counted, shape, columns.terms_of(local));
    const std::vector<transfer> transfers = kept_then_rejected(counted, shape);
    for (std::size_t c = 0; c < columns.size(); ++c)
        all_to_all(local[c], transfers, columns[c]);
    return counted.total();
}

} // namespace

std::size_t stable_partition(const term& items, const term& condition, const term& outputs) {
    const char* operation = "stable_partition";
    require_distinct(operation, columns_of(outputs));
    std::size_t kept = 0;
    with_one_partition(
        outputs, [&](const term& vectors) { kept = partition_into(operation, items, condition, vectors); });
    return kept;
}

} // namespace vex::detail
