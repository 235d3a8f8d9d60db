// reduce_by_key is one scan whose sink compacts, and run_length_encode is that of ones.
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/compaction.hpp"
#include "algorithms/fold/exact_runs.hpp"
#include "algorithms/fold/runs.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/types.hpp>

namespace vex::detail {
namespace {

compacting_scan totals_of_runs(keyed_values input, const type_ref& total, const layout& shape,
                               const exact_rule* exact) {
    if (exact != nullptr) input.values = exact->absorbed(input.values);
    const runs keyed(input, exact != nullptr ? exact->accumulator() : total, shape);
    compacting_scan kept{keyed.items(), sink_kind::compacts, {}, input.keys.type(), total};
    if (exact != nullptr) {
        const term rounded = exact->rounded(term(make_parameter(exact->accumulator(), 0)));
        kept.code.formula("result_of_total", total, rounded, {exact->accumulator()})
            .include("parts/rounding_sink.cl");
        kept.late_writer = "result";
    }
    kept.code.alias("run_count_t", keyed.count_type()).include("parts/run_total_sink.cl");
    return kept;
}

/// `ending` is an output_size, or the scalar that takes the count.
template <class Ending>
auto reduce_runs(const char* operation, keyed_values input, const term& keys, const term& totals,
                 const Ending& ending, const exact_rule* exact = nullptr) {
    std::vector<term> columns = columns_of(keys);
    columns.push_back(totals);
    if (exact != nullptr) input.op = exact->add();
    const auto describe = [&](const layout& shape) {
        return totals_of_runs(input, computed_type(totals.type()), shape, exact);
    };
    return compaction(operation, {{"keys", input.keys}, {"values", input.values}}, {input.equal, input.op},
                      std::move(columns), describe,
                      std::same_as<Ending, scalar_storage> ? count_place::devices : count_place::host)
        .fill(ending);
}

const char* name_of_reduce_by_key(output_size size) {
    return size == output_size::fitted ? "reduce_by_key" : "reduce_by_key_into";
}

std::size_t sum_runs_exactly(keyed_values input, const term& keys, const term& totals, output_size size) {
    const char* operation = name_of_reduce_by_key(size);
    const exact_rule rule(operation, input.op, totals.type());
    const layout shape = layout_finder(operation)
                             .input("keys", input.keys)
                             .input("values", input.values)
                             .find(vector_of(totals).shape().queues);
    keep_for_second_attempt(rule, {&input.keys, &input.values}, {keys, totals}, shape.queues);
    const auto attempt = [&](const exact_rule& each) {
        return reduce_by_key(each, input, keys, totals, size);
    };
    return sum_exactly(rule, totals, attempt, shape.queues);
}

} // namespace

std::size_t reduce_by_key(const keyed_values& input, const term& keys, const term& totals, output_size size) {
    if (input.op->facts.is_exact_sum) return sum_runs_exactly(input, keys, totals, size);
    return reduce_runs(name_of_reduce_by_key(size), input, keys, totals, size);
}

std::size_t reduce_by_key(const exact_rule& rule, const keyed_values& input, const term& keys,
                          const term& totals, output_size size) {
    return reduce_runs(name_of_reduce_by_key(size), input, keys, totals, size, &rule);
}

void reduce_by_key_into(const keyed_values& input, const term& keys, const term& totals,
                        const scalar_storage& count) {
    const char* operation = name_of_reduce_by_key(output_size::given);
    call_signature signature = signature_of(operation, input);
    signature.add(keys);
    signature.add(totals);
    repeat_or_compact(signature, count, [&] {
        if (!input.op->facts.is_exact_sum) return reduce_runs(operation, input, keys, totals, count);
        const exact_rule rule(operation, input.op, totals.type()); // a second attempt would need a wait
        reduce_runs(operation, input, keys, totals, count, &rule);
    });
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
