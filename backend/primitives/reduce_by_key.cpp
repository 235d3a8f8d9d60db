// reduce_by_key is one scan whose sink compacts, and run_length_encode is that of ones.
#include "primitives/compaction.hpp"
#include "primitives/runs.hpp"

#include <vexil/detail/compaction_primitives.hpp>
#include <vexil/types.hpp>

namespace vex::detail {
namespace {

std::size_t reduce_runs(const char* operation, const keyed_values& input, const term& keys,
                        const term& totals, std::size_t (compaction::*write)(const compacting_scan&)) {
    std::vector<term> columns = columns_of(keys);
    columns.push_back(totals);
    compaction outputs(operation, {{"keys", input.keys}, {"values", input.values}}, std::move(columns));

    const runs keyed(input, totals.type(), outputs.shape());
    const auto sink_to = [&](const std::vector<term>& targets) {
        const type_ref& key_type = input.keys.type();
        sink out{.kind = sink_kind::compacts, .payload_bytes = key_type->size};
        out.code.alias("rank_t", keyed.rank_type())
            .writer("run_key", key_type, join_columns({targets.begin(), targets.end() - 1}))
            .writer("total", totals.type(), targets.back())
            .include("thread/run_total_sink.cl");
        return out;
    };
    return (outputs.*write)({.items = keyed.items(), .sink_to = sink_to, .late_outputs = 1});
}

} // namespace

std::size_t reduce_by_key(keyed_values input, const term& keys, const term& totals) {
    return reduce_runs("reduce_by_key", input, keys, totals, &compaction::resizing);
}

std::size_t reduce_by_key_into(keyed_values input, const term& keys, const term& totals) {
    return reduce_runs("reduce_by_key_into", input, keys, totals, &compaction::into);
}

std::size_t run_length_encode(term keys, const function_ref& equal, const term& run_keys,
                              const term& counts) {
    constexpr std::int32_t one = 1;
    const keyed_values ones{std::move(keys),
                            {make_literal(type_of<std::int32_t>(), &one), {}},
                            equal,
                            make_operator(standard_operator::sum, counts.type())};
    return reduce_runs("run_length_encode", ones, run_keys, counts, &compaction::resizing);
}

} // namespace vex::detail
