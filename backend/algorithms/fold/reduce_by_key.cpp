// reduce_by_key is one scan whose sink compacts, and run_length_encode is that of ones.
#include "algorithms/fold/compaction.hpp"
#include "algorithms/fold/runs.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/types.hpp>

namespace vex::detail {
namespace {

/// `ending` is an output_size, or the scalar that takes the count.
template <class Ending>
auto reduce_runs(const char* operation, keyed_values input, const term& keys, const term& totals,
                 const Ending& ending) {
    std::vector<term> columns = columns_of(keys);
    columns.push_back(totals);
    compaction outputs(operation, {{"keys", input.keys}, {"values", input.values}}, std::move(columns),
                       std::same_as<Ending, scalar_storage> ? count_place::devices : count_place::host);

    const type_ref& total = computed_type(totals.type());
    const runs keyed(input, total, outputs.shape());
    compacting_scan kept{keyed.items(), sink_kind::compacts, {}, input.keys.type(), total};
    kept.code.alias("run_count_t", keyed.count_type()).include("parts/run_total_sink.cl");
    return outputs.fill(kept, ending);
}

} // namespace

std::size_t reduce_by_key(const keyed_values& input, const term& keys, const term& totals, output_size size) {
    return reduce_runs(size == output_size::fitted ? "reduce_by_key" : "reduce_by_key_into", input, keys,
                       totals, size);
}

void reduce_by_key_into(const keyed_values& input, const term& keys, const term& totals,
                        const scalar_storage& count) {
    reduce_runs("reduce_by_key_into", input, keys, totals, count);
}

std::size_t run_length_encode(term keys, const callable& equal, const term& run_keys, const term& counts) {
    constexpr std::int32_t one = 1;
    const keyed_values ones{std::move(keys),
                            {make_literal(type_of<std::int32_t>(), &one), {}},
                            equal,
                            make_operator(standard_operator::sum, counts.type())};
    return reduce_runs("run_length_encode", ones, run_keys, counts, output_size::fitted);
}

} // namespace vex::detail
