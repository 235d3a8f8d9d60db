#include "algorithms/order/merge_engine.hpp"

#include "algorithms/order/sort_tuning.hpp"
#include "base/sizes.hpp"
#include "launch/status_board.hpp"
#include "runtime/programs/rehearsal.hpp"

#include <vexil/backend/build_options.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace vex::detail {
namespace {

/// As in kernels/thread/merge_pairs.cl.
struct merge_pairs {
    std::uint64_t n;
    std::uint64_t width;
    std::uint64_t left_origin = 0;
    std::uint64_t right_origin = 0;
    std::uint64_t output_origin = 0;
    std::uint32_t pair_tiles;
    std::uint32_t epoch = 0;
};

/// `hooks` are those of the records and of thread/first_run.cl.
void sort_runs(const work_range& where, const launch_plan& plan, std::size_t runs, bound_recipe hooks) {
    const bool in_chunks = plan.order == schedule::chunks;

    // An unrolled sorting network saves registers. From sm_100 on, NVIDIA's compiler
    // needs memory exponential in its length.
    const device_traits& device = where.queue.device().traits();
    hooks.constant("UNROLLS_ROUNDS", device.has_ptx() && device.compute_capability < 100);
    hooks.include(in_chunks ? "device/sort_chunks.cl" : "device/sort_tiles.cl");
    hooks.launch(where, plan, in_chunks ? "sort_chunks" : "sort_tiles", runs,
                 argument_list().add(where.size));
}

/// Merges pairs of runs from some records into others.
class pair_merger {
public:
    pair_merger(const work_range& where, const launch_plan& plan, const records& left, const records& right,
                const records& output, const callable& order)
        : where_(where), plan_(plan), tiles_(plan.shape.tiles(where.size)),
          splitting_(plan_splits(where, tiles_)) {
        const type_ref& key = output.keys.type();
        merging_.constant("MERGED_ITEMS", plan.shape.items()).function("comes_before", key, order);
        merging_.reader("left_key", key, left.keys).reader("right_key", key, right.keys);
        if (splitting_) {
            splitter_ = merging_;
            splitter_.alias("key_t", key).constant("HAS_VALUES", 0).constant("WAYS", splitting_->ways);
            splitter_.include("device/find_splits.cl");
        }

        if (left.values && right.values && output.values)
            merging_.reader("left_value", output.values->type(), *left.values)
                .reader("right_value", output.values->type(), *right.values);
        merging_.append(record_writers(output))
            .constant("MOST_LEVELS", split_search::most_levels)
            .include(splitting_ ? "block/given_splits.cl" : "block/own_splits.cl")
            .include(in_chunks() ? "device/merge_chunks.cl" : "device/merge_tiles.cl");
    }

    void merge(merge_pairs pairs) const {
        if (!splitting_) {
            const std::size_t shorter_run = std::min(pairs.width, pairs.n - pairs.width);
            return launch(argument_list().add(pairs).add(
                plan_split_search(plan_.shape, pairs.pair_tiles, shorter_run)));
        }
        const buffer splits(where_.queue, tiles_ * sizeof(std::uint64_t));
        const auto board = status_board::of(where_.queue).take(where_.queue, 0, 0);
        pairs.epoch = board.epoch;
        argument_list arguments;
        arguments.add(pairs).add(splits).add(board.words);
        splitter_.launch(where_, splitting_->launch, "find_splits",
                         divide_up(tiles_, splitting_->launch.shape.items() - 1), arguments);
        launch(arguments);
    }

private:
    bool in_chunks() const { return plan_.order == schedule::chunks; }

    void launch(const argument_list& arguments) const {
        merging_.launch(where_, plan_, in_chunks() ? "merge_chunks" : "merge_tiles", tiles_, arguments);
    }

    work_range where_;
    launch_plan plan_;
    std::size_t tiles_;
    std::optional<splits_plan> splitting_;
    bound_recipe splitter_;
    bound_recipe merging_;
};

std::uint32_t tiles_of(const launch_plan& plan, std::size_t items) {
    return static_cast<std::uint32_t>(plan.shape.tiles(items));
}

void sort_first_runs(const work_range& where, const launch_plan& plan, const records& input,
                     const records& output, const callable& order) {
    bound_recipe code = record_hooks(input, output);
    code.function("comes_before", output.keys.type(), order).constant("BY_SEGMENT", 0);
    sort_runs(where, plan, plan.shape.tiles(where.size), std::move(code));
}

/// A compiler that is told to assume no NaNs may spoil the built-in order of reals.
bool is_true_order(const work_range& where, const records& items, const callable& order) {
    return order->facts.order &&
           (!has_member(items.keys.type(), type_kind::real) || get_compile_options(where.queue).empty());
}

void merge_by_counting(const work_range& where, const launch_plan& plan, std::size_t run_items,
                       const records& runs, const records& output, const callable& order) {
    bound_recipe code = record_hooks(runs, output);
    code.function("comes_before", output.keys.type(), order)
        .constant("RUN_ITEMS", run_items)
        .include("device/merge_by_counting.cl");
    code.launch(where, plan, "merge_by_counting", divide_up(where.size, plan.shape.threads),
                argument_list().add(static_cast<std::uint32_t>(where.size)));
}

} // namespace

void merge(const work_range& where, const sorted_run& left, const sorted_run& right, const records& output,
           std::size_t first, const callable& order) {
    const std::size_t size = left.size + right.size;
    if (size == 0) return;
    const rehearsal both_launches([&] { merge(where, left, right, output, first, order); });
    within_block_limits([&] {
        const work_range merged = where.resized(size);
        const launch_plan plan = plan_merge(merged, bytes_of(output));
        pair_merger(merged, plan, left.items, right.items, output, order)
            .merge({size, left.size, left.first, right.first - left.size, first, tiles_of(plan, size)});
    });
}

void merge_sort(const work_range& where, const records& input, const records& output, const records& spare,
                const callable& order) {
    const rehearsal all_rounds([&] { merge_sort(where, input, output, spare, order); });
    const launch_plan plan = plan_merge(where, bytes_of(output));
    const std::size_t run_items = plan.shape.items();
    const std::size_t runs = plan.shape.tiles(where.size);
    if (runs == 1) return sort_first_runs(where, plan, input, output, order);
    if (const auto counting = plan_counting_merge(where, bytes_of(output), runs);
        counting && is_true_order(where, output, order)) {
        sort_first_runs(where, plan, input, spare, order);
        return merge_by_counting(where, *counting, run_items, spare, output, order);
    }

    // The first runs go to the side from which the last round ends in the output.
    std::size_t rounds = std::bit_width(runs - 1);
    sort_first_runs(where, plan, input, rounds % 2 == 0 ? output : spare, order);
    const pair_merger there(where, plan, output, output, spare, order);
    const pair_merger back(where, plan, spare, spare, output, order);
    for (std::size_t width = run_items; rounds > 0; width *= 2, --rounds)
        (rounds % 2 == 0 ? there : back)
            .merge({.n = where.size, .width = width, .pair_tiles = tiles_of(plan, 2 * width)});
}

bool sort_a_segment_per_block(const work_range& where, const records& items, const term& offsets,
                              std::size_t segments, std::size_t longest, const callable& order) {
    return within_block_limits([&] {
        const auto plan = plan_segment_sort(where, bytes_of(items), segments, longest);
        if (!plan) return false;

        bound_recipe code = record_hooks(items, items);
        code.function("comes_before", items.keys.type(), order)
            .constant("BY_SEGMENT", 1)
            .reader("offset", type_of<std::uint64_t>(), offsets);
        sort_runs(where, *plan, segments, std::move(code));
        return true;
    });
}

} // namespace vex::detail
