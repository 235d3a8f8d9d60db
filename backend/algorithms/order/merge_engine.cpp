#include "algorithms/order/merge_engine.hpp"

#include "algorithms/order/sort_tuning.hpp"
#include "base/sizes.hpp"
#include "launch/status_board.hpp"
#include "runtime/programs/rehearsal.hpp"

#include <vexil/types.hpp>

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

class merger {
public:
    merger(const work_range& where, const records& output, const callable& order)
        : where_(where), order_(order), plan_(plan_merge(where, bytes_of(output))),
          tiles_(plan_.shape.tiles(where.size)), splits_(where.queue, tiles_ * sizeof(std::uint64_t)) {}

    std::size_t first_width() const { return plan_.shape.items(); }
    std::uint32_t tiles_in(std::size_t items) const {
        return static_cast<std::uint32_t>(plan_.shape.tiles(items));
    }

    void sort_first_runs(const records& input, const records& output) const {
        bound_recipe code = record_hooks(input, output);
        code.function("comes_before", output.keys.type(), order_).constant("BY_SEGMENT", 0);
        sort_runs(where_, plan_, tiles_, std::move(code));
    }

    void merge(merge_pairs pairs, const records& left, const records& right, const records& output) const {
        const auto board = status_board::of(where_.queue).take(where_.queue, 0, 0);
        pairs.epoch = board.epoch;
        argument_list arguments;
        arguments.add(pairs).add(splits_).add(board.words);

        const type_ref& key = output.keys.type();
        bound_recipe runs;
        runs.constant("MERGED_ITEMS", plan_.shape.items()).function("comes_before", key, order_);
        runs.reader("left_key", key, left.keys).reader("right_key", key, right.keys);

        const launch_plan splitting = plan_splits(where_);
        bound_recipe splitter = runs;
        splitter.alias("key_t", key).constant("HAS_VALUES", 0).include("device/find_splits.cl");
        splitter.launch(where_, splitting, "find_splits", divide_up(tiles_, splitting.shape.items() - 1),
                        arguments);

        if (left.values && right.values && output.values)
            runs.reader("left_value", output.values->type(), *left.values)
                .reader("right_value", output.values->type(), *right.values);
        runs.append(record_writers(output))
            .include(in_chunks() ? "device/merge_chunks.cl" : "device/merge_tiles.cl");
        runs.launch(where_, plan_, in_chunks() ? "merge_chunks" : "merge_tiles", tiles_, arguments);
    }

private:
    bool in_chunks() const { return plan_.order == schedule::chunks; }

    work_range where_;
    callable order_;
    launch_plan plan_;
    std::size_t tiles_;
    buffer splits_;
};

} // namespace

void merge(const work_range& where, const sorted_run& left, const sorted_run& right, const records& output,
           std::size_t first, const callable& order) {
    const std::size_t size = left.size + right.size;
    if (size == 0) return;
    const rehearsal both_launches([&] { merge(where, left, right, output, first, order); });
    within_block_limits([&] {
        const merger engine(where.resized(size), output, order);
        engine.merge({size, left.size, left.first, right.first - left.size, first, engine.tiles_in(size)},
                     left.items, right.items, output);
    });
}

void merge_sort(const work_range& where, const records& items, const records& spare, const callable& order) {
    const rehearsal all_rounds([&] { merge_sort(where, items, spare, order); });
    const merger engine(where, items, order);
    const std::size_t rounds = std::bit_width((where.size - 1) / engine.first_width());

    // The first runs go to the side from which the last round ends in `items`.
    const records* from = rounds % 2 == 0 ? &items : &spare;
    const records* to = rounds % 2 == 0 ? &spare : &items;
    engine.sort_first_runs(items, *from);
    for (std::size_t width = engine.first_width(); width < where.size; width *= 2) {
        engine.merge({.n = where.size, .width = width, .pair_tiles = engine.tiles_in(2 * width)}, *from,
                     *from, *to);
        std::swap(from, to);
    }
}

bool sort_a_segment_per_block(const work_range& where, const records& items, const term& offsets,
                              std::size_t segments, std::size_t longest, const callable& order) {
    return within_block_limits([&] {
        const auto plan = plan_segment_sort(where, bytes_of(items), where.size / segments, longest);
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
