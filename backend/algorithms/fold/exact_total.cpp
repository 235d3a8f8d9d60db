#include "algorithms/fold/exact_total.hpp"

#include "algorithms/fold/reduce_engine.hpp"
#include "algorithms/groups/bins_tuning.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/queues/state.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

namespace vex::detail {
namespace {

std::size_t tally_digits(const exact_rule& rule) {
    return 2 * rule.accumulator()->fields.front().count();
}

std::size_t tally_bytes(const exact_rule& rule) {
    return (2 * tally_digits(rule) + 2) * sizeof(std::uint32_t);
}

/// The zeros in which the blocks of a launch meet. Each launch leaves them so, and a queue keeps them.
class common_tally {
public:
    static buffer of(const backend::command_queue& queue) {
        auto& kept = queue.state().engine_objects.get<common_tally>();
        const std::scoped_lock lock(kept.mutex_);
        if (kept.zeros_.bytes() == 0) {
            const unrecorded now;
            const buffer words(queue, most_bytes);
            fill_zero(queue, words);
            kept.zeros_ = words;
        }
        return kept.zeros_;
    }

private:
    static constexpr std::size_t most_bytes = 1024; ///< of a tally and a counter

    std::mutex mutex_;
    buffer zeros_;
};

bound_recipe tally_code(const exact_rule& rule) {
    bound_recipe code;
    code.alias("real_t", rule.real())
        .constant("IS_DOUBLE", rule.real()->size == sizeof(double))
        .constant("DIGITS", tally_digits(rule));
    return code;
}

/// For a kernel that stores the rounded sum of its tally and `init`. The leading words decide that.
bound_recipe rounding_code(const exact_rule& rule, const void* init, const buffer& total) {
    constexpr std::uint64_t zero = 0;
    const exact_rule leading = rule.first_attempt();
    const type_ref& sum = leading.accumulator();
    bound_recipe code = tally_code(rule);
    code.constant("ROUNDS", 1)
        .alias("sum_t", sum)
        .reader("init", rule.real(), scalar_term(rule.real(), init != nullptr ? init : &zero))
        .formula("rounded", rule.real(),
                 apply_function(leading.function("exact_rounded"), {term(make_parameter(sum, 0))}), {sum})
        .writer("total", rule.real(), buffer_term(rule.real(), total));
    return code;
}

void tally_items(bound_recipe kernel, const type_ref& real, const term& items, const work_range& where) {
    // Measured on an H100, at 2^20 to 2^28 items.
    constexpr unsigned gpu_threads = 256;
    constexpr unsigned thread_bytes = 128;
    constexpr std::size_t blocks_per_unit = 32;
    constexpr std::size_t shortest_cpu_stretch = std::size_t{32} << 10;
    constexpr std::size_t longest_stretch = std::size_t{1} << 30;

    kernel.reader("value", real, items).include("device/tally_items.cl");
    workload work{.widest_item = real->size, .accumulator = real->size};
    bound_recipe().reader("value", real, items).measure(work);
    within_block_limits([&] {
        launch_plan plan = plan_stream(where.queue, work, gpu_threads, thread_bytes);
        const bool in_chunks = plan.order == schedule::chunks;
        if (in_chunks) plan.shape.rows = 4;

        const std::size_t blocks = where.queue.device().traits().compute_units * blocks_per_unit;
        const std::size_t stretch = round_up(
            std::clamp(divide_up(where.size, blocks), in_chunks ? shortest_cpu_stretch : 1, longest_stretch),
            plan.shape.items());
        argument_list arguments;
        arguments.add(where.size).add(static_cast<std::uint32_t>(stretch)).add(common_tally::of(where.queue));
        kernel.launch(where, plan, "tally_items", divide_up(where.size, stretch), arguments);
    });
}

/// One for each partition that has items.
vector_storage tallies_of(const exact_rule& rule, const term& items, const layout& shape) {
    const type_ref& word = type_of<std::uint32_t>();
    std::vector<buffer> tallies(shape.parts());
    for_each_own_part(shape.queues, [&](std::size_t part) {
        const work_range where = work_range::of(shape, part);
        if (where.size == 0) return;
        tallies[part] = buffer(where.queue, tally_bytes(rule));
        tally_items(
            tally_code(rule).constant("ROUNDS", 0).writer("word", word, buffer_term(word, tallies[part])),
            rule.real(), items, where);
    });
    return as_totals(std::move(tallies), tally_bytes(rule), shape);
}

void join_tallies(bound_recipe kernel, const backend::command_queue& queue, const buffer& tallies,
                  std::size_t count) {
    constexpr unsigned gpu_threads = 128;
    kernel.include("device/join_tallies.cl");
    within_block_limits([&] {
        kernel.launch({queue, 0, 0, 1}, plan_stream(queue, {}, gpu_threads, 0), "join_tallies", 1,
                      argument_list().add(static_cast<std::uint32_t>(count)).add(tallies));
    });
}

/// The exact sum of one item is that item, unless it is -0 or a NaN.
template <class Real>
void sum_of_one(const void* item, void* sum) {
    const Real real = *static_cast<const Real*>(item);
    *static_cast<Real*>(sum) = std::isnan(real)                   ? std::numeric_limits<Real>::quiet_NaN()
                               : std::fpclassify(real) == FP_ZERO ? 0
                                                                  : real;
}

} // namespace

vector_storage exact_total(const exact_rule& rule, const term& items, const layout& shape, const void* init,
                           const queue_list& queues, backend::mem_flags flags) {
    vector_storage totals(rule.real()->size);
    totals.allocate(layout::from_sizes(queues, std::vector<std::size_t>(queues.size(), 1)), nullptr, flags);
    const auto rounding = [&](std::size_t part) { return rounding_code(rule, init, totals.part(part)); };

    if (queues.size() == 1 && queues == shape.queues) {
        for_each_own_part(queues, [&](std::size_t part) {
            tally_items(rounding(part), rule.real(), items, work_range::of(shape, part));
        });
        return totals;
    }
    const vector_storage own = tallies_of(rule, items, shape);
    const vector_storage all = share_with_all(own, queues);
    for_each_own_part(queues, [&](std::size_t part) {
        join_tallies(rounding(part), queues[part], all.part(part), own.size());
    });
    return totals;
}

bool sum_exactly_to_host(const exact_rule& rule, const term& items, const layout& shape, const void* init,
                         void* result) {
    if (shape.size() > 0) {
        require_unrecorded();
        exact_total(rule, items, shape, init, shape.queues, awaited_result)
            .read(0, 1, result, completion::blocking, shape.queues);
    } else if (init != nullptr) {
        (rule.real()->size == sizeof(float) ? sum_of_one<float> : sum_of_one<double>)(init, result);
    }
    return shape.size() > 0 || init != nullptr;
}

} // namespace vex::detail
