// Folds along axes. The results' axes and the folded ones form one space, and the kernel goes along whichever
// is the fastest in memory. Long folds are cut into stretches, whose totals the same kernel then folds: a
// fixed tree, which keeps the order of the items unless the operator commutes.
#include "algorithms/axes/axis_fold.hpp"
#include "algorithms/axes/slabs.hpp"
#include "algorithms/axes/space_kernel.hpp"
#include "runtime/exchange/shared_call.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

namespace vex::detail {
namespace {

constexpr std::size_t source_term = 2; ///< after the target and the value
constexpr std::size_t short_steps = 512;

/// As in kernels/thread/fold_grid.cl.
struct fold_grid {
    std::size_t groups() const { return divide_up(spots, group); }
    std::size_t stretches() const { return divide_up(steps, stretch); }

    std::size_t spots;
    std::size_t steps;
    std::size_t group = 1;
    std::size_t stretch = steps;
    std::size_t lanes = 1;
};

/// Plans and runs the fold of one slab, whose first `kept` axes are those of the results.
class slab_fold {
public:
    slab_fold(strided_space space, std::size_t kept, const fold_rule& rule, const work_range& where)
        : space_(std::move(space)), rule_(rule), kept_(kept), kernel_(space_, where),
          results_(product_of({space_.lengths.data(), space_.lengths.data() + kept})),
          grid_{results_, space_.size() / results_} {
        order_axes();
        if (kernel_.in_chunks)
            plan_chunks();
        else
            plan_tiles();

        kernel_.assign(space_);
        kernel_.stage(rule.accumulator);
        add_fold_hooks(kernel_.code, 0, rule, space_.terms[source_term]);
        kernel_.code.constant("KEPT", kept)
            .constant("FOLDS_LAST", folds_last_)
            .constant("IN_ORDER", !rule.op->facts.commutes);
        if (kernel_.in_chunks)
            kernel_.code.constant("STRIP", strip_)
                .include("thread/places.cl")
                .instance("thread/fold_run.cl", 0);
        else
            kernel_.code.constant("SPOTS", spots_)
                .include("thread/team.cl")
                .instance("block/fold_lanes.cl", 0);
        kernel_.code.include(kernel_.in_chunks ? "device/fold_axes_chunks.cl" : "device/fold_axes_tiles.cl");
    }

    void run() const {
        if (grid_.stretches() == 1) return launch(grid_, {}, {});
        const buffer totals(kernel_.where.queue, grid_.stretches() * results_ * rule_.accumulator->size);
        launch(grid_, {}, totals);

        fold_grid second{grid_.spots, grid_.stretches(), grid_.group};
        if (!kernel_.in_chunks) {
            second.lanes = std::min<std::size_t>(std::bit_ceil(divide_up(second.steps, 2)), threads());
            second.group = threads() / second.lanes * spots_;
        }
        launch(second, totals, {});
    }

private:
    unsigned threads() const { return kernel_.plan.shape.threads; }

    /// Puts last the axis along which the largest operand lies.
    void order_axes() {
        const strided_space::access* leader = widest_access(space_, source_term);
        if (leader == nullptr) return;
        const auto pace = [&](std::size_t axis) {
            const map_axis& along = leader->map.axes[axis];
            return along.stride == 0 || along.length == 1 ? ~std::size_t{0}
                                                          : static_cast<std::size_t>(std::abs(along.stride));
        };
        length_list order(space_.lengths.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        const auto folded = order.begin() + static_cast<std::ptrdiff_t>(kept_);
        std::ranges::stable_sort(order.begin(), folded, std::greater(), pace);
        if (rule_.op->facts.commutes) std::ranges::stable_sort(folded, order.end(), std::greater(), pace);

        // A few results side by side share their cache lines whichever way they are read.
        const std::size_t width = space_.lengths[order[kept_ - 1]];
        const bool is_thin = kernel_.is_large && !kernel_.in_chunks && width <= 5 && results_ > width &&
                             grid_.steps >= 16 && grid_.steps < short_steps;

        // A CPU fills its vectors with many results sooner than with the few items of one.
        const bool is_stubby = kernel_.in_chunks && space_.lengths[order.back()] < 12 && width >= 16;
        folds_last_ = (pace(order.back()) <= pace(order[kept_ - 1]) && !is_stubby) || is_thin;
        if (!folds_last_) std::rotate(order.begin(), folded, order.end());
        space_.reorder(order);
    }

    /// A stretch leaves a total, which should be a small part of what it reads.
    std::size_t least_stretch() const { return 128 * divide_up(rule_.accumulator->size, kernel_.widest); }

    void plan_chunks() {
        constexpr std::size_t block_items = 1 << 16;
        constexpr std::size_t strip_bytes = 16 << 10;
        const device_traits& device = kernel_.where.queue.device().traits();
        kernel_.plan.shape.rows = 4;
        if (folds_last_) {
            grid_.stretch = std::min(grid_.steps, std::clamp(256 * space_.lengths.back(), least_stretch(),
                                                             std::max(block_items, least_stretch())));
            grid_.group = divide_up(block_items / 2, grid_.stretch);
            return;
        }
        strip_ = std::max<std::size_t>(
            std::min(strip_bytes, device.shared_bytes / 2) / rule_.accumulator->size, 1);
        grid_.stretch = std::min<std::size_t>(grid_.steps, 2048);
        grid_.group = std::min(grid_.spots, std::max(strip_, block_items / grid_.stretch));
        while (grid_.groups() * grid_.stretches() < 4 * device.compute_units &&
               grid_.group * grid_.stretch > block_items) {
            std::size_t& halved = grid_.stretch >= 2 * least_stretch() ? grid_.stretch : grid_.group;
            halved = divide_up(halved, 2);
        }
    }

    void plan_tiles() {
        const device_traits& device = kernel_.where.queue.device().traits();
        const tile_budget budget = budget_for(kernel_.where.queue, tile_use::axis_fold);
        const strided_space::access* leader = widest_access(space_, source_term);
        unsigned pack = kernel_.pack_for(budget);
        if (leader == nullptr || lead_of(leader->map, pack) != 0 || space_.lengths.back() % pack != 0)
            pack = 1;
        (folds_last_ ? grid_.steps : grid_.spots) /= pack;

        tile_shape& shape = kernel_.plan.shape = kernel_.shape_for(budget, pack);
        while (shape.threads > 1 && shape.threads * rule_.accumulator->size > usable_shared_bytes(device))
            shape.threads /= 2;
        if (shape.threads < warp_threads) kernel_.plan.variant = file_variant::portable;

        // Single items do best in smaller batches, which leave room for more warps. Folds of places do not.
        const bool finds_place =
            rule_.kind == fold_kind::least_place || rule_.kind == fold_kind::greatest_place;
        if (pack == 1 && !finds_place) shape.rows = std::max(shape.rows / 2, 1U);

        // Short folds give a thread several results, so that it has as many loads in flight.
        const unsigned loads =
            std::min(shape.rows, std::bit_floor(clamped(256 / (pack * rule_.accumulator->size), 1, 32)));
        const bool is_short = folds_last_ && pack == 1 && grid_.steps < short_steps;
        shape.rows = kernel_.is_large
                         ? clamped(std::bit_ceil(grid_.steps), 1, std::min(is_short ? 4U : loads, loads))
                         : std::min(loads, 4U);
        spots_ = kernel_.is_large ? std::min(loads / shape.rows, 8U) : 1;

        const std::size_t wanted_blocks = device.compute_units * budget.blocks_per_unit * (pack == 1 ? 3 : 1);
        if (folds_last_)
            share_rows(is_short);
        else
            share_columns(wanted_blocks);

        // A lane folds at most 128 trees of its rows one after another, which bounds the rounding.
        const std::size_t round = grid_.lanes * shape.rows;
        const std::size_t least = std::max(4 * round, divide_up(least_stretch(), folds_last_ ? pack : 1));
        const std::size_t even = divide_up(grid_.steps, divide_up(wanted_blocks, grid_.groups()));
        grid_.stretch = std::min(grid_.steps, round_up(std::max(least, std::min(even, 128 * round)), round));
    }

    /// A team's lanes lie side by side. Teams of one warp need no barrier, and small ones few shuffles.
    void share_rows(bool is_short) {
        const tile_shape& shape = kernel_.plan.shape;
        const std::size_t rounds = std::bit_ceil(divide_up(grid_.steps, shape.rows));
        const std::size_t run = std::bit_floor(std::max<std::size_t>(space_.lengths.back() / shape.pack, 1));
        std::size_t enough = rounds <= std::size_t{8} * warp_threads
                                 ? std::min<std::size_t>(rounds, warp_threads)
                                 : rounds / 4;
        if (is_short)
            enough = std::bit_floor(clamped(grid_.steps / 10, grid_.steps > 5 ? 2 : 1, warp_threads));
        const std::size_t filling = threads() / std::min<std::size_t>(std::bit_ceil(grid_.spots), threads());
        grid_.lanes = std::min({std::max(std::min(enough, run), filling), rounds, std::size_t{threads()}});
        grid_.group = threads() / grid_.lanes * spots_;
    }

    /// Whether a step is shorter in memory than the way to the next row of results.
    bool lies_between_kept() const {
        const strided_space::access* leader = widest_access(space_, source_term);
        return kept_ > 1 && leader != nullptr &&
               slowest_axis(leader->map, space_.lengths.size()) >= space_.lengths.size() - kept_;
    }

    /// The teams lie side by side, and have more lanes than one only if there are too few of them.
    void share_columns(std::size_t wanted_blocks) {
        const std::size_t rounds = divide_up(grid_.steps, kernel_.plan.shape.rows);
        const std::size_t columns = divide_up(grid_.spots, spots_);
        const std::size_t lanes =
            std::bit_floor(clamped(std::min(rounds / 4, wanted_blocks * threads() / columns), 1,
                                   std::max(threads() / warp_threads / 2, 1U)));
        std::size_t teams = divide_up(columns, divide_up(columns, threads() / lanes));

        // Short rows that lie one after another are read as one stretch of memory.
        const std::size_t width = space_.lengths.back() / kernel_.plan.shape.pack;
        if (width < warp_threads && width <= threads() && grid_.steps >= short_steps && lies_between_kept())
            teams = width;
        grid_.lanes = std::min(threads() / teams, rounds);
        grid_.group = teams * spots_;
    }

    void launch(const fold_grid& grid, const buffer& earlier, const buffer& later) const {
        length_list digits = space_.lengths;
        if (!kernel_.in_chunks) digits.back() /= kernel_.plan.shape.pack;
        coordinate_list numbers = kernel_.grid();
        numbers
            .add(grid.spots, grid.steps, grid.group, grid.stretch, grid.lanes,
                 divide_up(grid.stretch, grid.lanes), earlier.bytes() > 0, later.bytes() > 0)
            .add_divisors({grid.groups(), folds_last_ ? grid.lanes : grid.group / spots_});
        kernel_.launch(kernel_.in_chunks ? "fold_axes_chunks" : "fold_axes_tiles",
                       grid.groups() * grid.stretches(), digits, numbers, {earlier, later});
    }

    strided_space space_;
    const fold_rule& rule_;
    std::size_t kept_;
    space_kernel kernel_;
    std::size_t results_;
    fold_grid grid_;
    bool folds_last_ = true;
    unsigned spots_ = 1;    ///< of each thread
    std::size_t strip_ = 1; ///< the totals that a chunk has room for
};

/// A fold whose terms are ready. The target and the value have an item for each result.
class spread_fold {
public:
    spread_fold(const fold_rule& rule, term items, std::size_t results, std::size_t length,
                const queue_list& queues)
        : rule_(rule), items_(std::move(items)), results_(results), length_(length), queues_(queues) {}

    void store(const term& target, const term& value) {
        strided_space space = space_with(target, value);
        if (const auto axis = queues_.size() > 1 ? axis_across_devices(space) : std::nullopt)
            return store_across(target, value, *axis);
        for_each_slab(std::move(space), kept_, queues_, launcher());
    }

private:
    /// It has at least one axis of each kind.
    strided_space space_with(const term& target, const term& value) {
        const index_map repeating{0, {{results_, 1}, {length_, 0}}};
        strided_space space({dissolved(target, repeating), dissolved(value, repeating), items_},
                            results_ * length_, length_);
        kept_ = 0;
        for (std::size_t results = 1; results < results_; ++kept_)
            results *= space.lengths[kept_];
        if (kept_ == 0) space.insert_axis(kept_++);
        if (kept_ == space.lengths.size()) space.insert_axis(kept_);
        return space;
    }

    slab_launcher launcher() const {
        return [this](strided_space& slab, const work_range& where) {
            slab_fold(slab, kept_, rule_, where).run();
        };
    }

    /// The folded axis along which the items go from device to device, if each can fold its own.
    std::optional<std::size_t> axis_across_devices(const strided_space& space) const {
        const strided_space::access* leader = widest_access(space, source_term);
        const auto axis = leader != nullptr && !is_of_totals_
                              ? slowest_axis(leader->map, space.lengths.size())
                              : std::nullopt;
        if (!axis || *axis < kept_) return std::nullopt;
        const map_axis& along = leader->map.axes[*axis];
        return rule_.op->facts.commutes || (*axis == kept_ && along.stride > 0 && !along.has_edges())
                   ? axis
                   : std::nullopt;
    }

    /// Each slab's totals stay on its device, and are then folded like any items.
    void store_across(const term& target, const term& value, std::size_t axis) {
        const index_map dense = index_map::dense(results_).merged();
        vector_storage totals(rule_.accumulator->size);
        strided_space whole = space_with(target, value);
        std::erase_if(whole.accesses,
                      [](const strided_space::access& each) { return each.term != source_term; });
        const std::vector<stretch_of_axis> stretches = stretches_along(whole, axis);

        // The target's axes are those of any dense one, and the source's operands keep their places.
        whole.terms[0] = dissolved(vector_term(rule_.accumulator, totals), dense);
        whole.terms[1] = staged_term(rule_.accumulator);
        index_map places = index_map::dense({whole.lengths.data(), kept_});
        for (std::size_t k = kept_; k < whole.lengths.size(); ++k)
            places.axes.push_back({whole.lengths[k], 0});
        whole.accesses.insert(whole.accesses.begin(), {0, 0, places});

        std::vector<slab> slabs;
        std::vector<std::size_t> sizes(queues_.size());
        const std::ptrdiff_t leader = widest_access(whole, source_term) - whole.accesses.data();
        for (const auto [begin, count] : stretches) {
            slab& next = slabs.emplace_back(slab{whole, 0});
            next.space.narrow(axis, begin, count);
            const strided_space::access& read = next.space.accesses[leader];
            next.part = part_with(next.space.operand_of(read).vector()->shape(), read.map.span().low);
            next.space.accesses.front().map.start = static_cast<std::ptrdiff_t>(sizes[next.part]);
            sizes[next.part] += results_;
        }
        totals.allocate(layout::from_sizes(queues_, sizes));
        for (slab& each : slabs)
            each.space.accesses.front().map.start +=
                static_cast<std::ptrdiff_t>(totals.shape().offsets[each.part]);
        for_each_slab(slabs, queues_, launcher());

        const index_map by_result{0, {{results_, 1}, {slabs.size(), static_cast<std::ptrdiff_t>(results_)}}};
        spread_fold second(rule_, dissolved(vector_term(rule_.accumulator, totals), by_result), results_,
                           slabs.size(), queues_);
        second.is_of_totals_ = true;
        second.store(target, value);
    }

    const fold_rule& rule_;
    term items_;
    std::size_t results_;
    std::size_t length_;
    const queue_list& queues_;
    std::size_t kept_ = 0;
    bool is_of_totals_ = false;
};

} // namespace

void store_totals(const axis_fold& fold, const term& target, const term& value, const queue_list& queues) {
    term items = fold.accumulators(fold.source());
    make_ready("reduce", items, queues, fold.results() * fold.length);
    shared_call("reduce", queues).function(fold.rule.op.function).number("results", fold.results());
    spread_fold(fold.rule, std::move(items), fold.results(), fold.length, queues).store(target, value);
}

} // namespace vex::detail
