// The host's side of kernels/device/correlate.cl. On several devices each works on its own rows in place, and
// on copies of those at its ends, beside which it has put its neighbours' halos.
#include "algorithms/axes/slabs.hpp"
#include "algorithms/axes/space_kernel.hpp"
#include "algorithms/each/operands.hpp"
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/array_folds.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

/// The kernel needs two axes.
length_list with_rows(const array_shape& shape, std::size_t axes) {
    length_list lengths(std::max<std::size_t>(axes, 2) - shape.size(), 1);
    lengths.insert(lengths.end(), shape.begin(), shape.end());
    return lengths;
}

/// The most rows that a band can have and divide the window.
unsigned band_height(std::size_t rows) {
    unsigned height = clamped(rows, 1, 15);
    while (rows % height != 0)
        --height;
    return height;
}

/// The row that stands for one which may lie outside, at any distance.
std::size_t bounded_row(std::ptrdiff_t row, std::ptrdiff_t rows, edge_kind edges) {
    if (edges == edge_kind::clamp || edges == edge_kind::fill)
        return std::clamp<std::ptrdiff_t>(row, 0, rows - 1);
    const std::ptrdiff_t period = edges == edge_kind::wrap || rows == 1 ? rows : 2 * rows - 2;
    const std::ptrdiff_t at = (row % period + period) % period;
    return at < rows ? at : period - at;
}

class correlation final : public computed_array {
public:
    correlation(const window_rule& rule, const array_shape& extents, term source, term weights,
                array_shape window)
        : computed_array(rule.add_product->type, extents, {std::move(source), std::move(weights)}),
          rule_(rule), window_(std::move(window)) {}

    void compute(const vector_storage& result) const override {
        store(dissolved(vector_term(type, result), index_map::dense(result.size()).merged()),
              staged_term(type), result.shape().queues);
    }

    bool store_fused(const term& target, const term& value, const array_call& call) const override {
        const auto has_own_rows = [&] {
            return target.operands.front().map->is_identity() &&
                   vector_of(target).shape().offsets == row_layout(call.queues, shape).offsets;
        };
        if (call.size != items_in(shape) || (call.queues.size() > 1 && !has_own_rows())) return false;
        const std::optional<term> rest = rest_of(target, value, staged_term(type), call);
        if (rest) store(target, *rest, call.queues);
        return rest.has_value();
    }

    bool is_same_as(const computed_array& other) const override {
        const auto* twin = dynamic_cast<const correlation*>(&other);
        return twin != nullptr && shape == twin->shape && window_ == twin->window_ &&
               rule_.edges == twin->rule_.edges && are_same(rule_.fill, twin->rule_.fill) &&
               std::ranges::equal(inputs, twin->inputs, are_same);
    }

private:
    /// Results that one launch computes.
    struct patch {
        strided_space results; ///< the target and the value
        strided_space source;
        std::ptrdiff_t first_row = 0; ///< of the source, at which the first result stands
    };

    const term& source() const { return inputs[0]; }
    length_list lengths_with(std::size_t rows) const {
        array_shape part = shape;
        part.front() = rows;
        return with_rows(part, shape.size());
    }

    /// Each queue gets them all.
    vector_storage weights_on(const queue_list& on) const {
        const vector_storage stored = stored_array("correlate", inputs[1].type(), inputs[1]);
        if (on.size() == 1 && stored.shape().queues == on) return stored;
        return share_with_all(stored, on);
    }

    /// The value reads the sums as `staged`.
    void store(const term& target, const term& value, const queue_list& on) const {
        if (on.size() > 1) return store_by_rows(target, value, on);
        const std::size_t size = items_in(shape);
        term items = source();
        settle(items.operands, shape);
        items = dissolved(items, index_map::dense(size).merged());
        make_ready("correlate", items, on, size);
        const length_list lengths = lengths_with(shape.front());
        patch whole{{{target, value}, lengths}, {{items}, lengths}};
        launch(whole, weights_on(on).part(0), {on.front(), 0, 0, size});
    }

    void store_by_rows(const term& target, const term& value, const queue_list& on) const;
    void launch(patch& work, const buffer& weights, const work_range& where) const;

    window_rule rule_;
    array_shape window_; ///< with as many axes as the source
};

void correlation::store_by_rows(const term& target, const term& value, const queue_list& on) const {
    const layout lying = row_layout(on, shape);
    const vector_storage items = stored_array("correlate", source().type(), source());
    require_same_contexts("correlate", lying.queues, items.shape().queues);
    const vector_storage weights = weights_on(lying.queues);
    const std::size_t row_items = lying.size() / shape.front();
    const auto rows = static_cast<std::ptrdiff_t>(shape.front());
    const auto above = static_cast<std::ptrdiff_t>(window_.front() / 2);
    const auto below = static_cast<std::ptrdiff_t>(window_.front() - 1) - above;

    /// Rows of the result, and where the rows that they read are.
    struct piece {
        std::size_t part;
        std::ptrdiff_t begin;
        std::ptrdiff_t end;
        std::ptrdiff_t low; ///< the rows that are at hand
        std::ptrdiff_t high;
        std::optional<std::size_t> copied_to{}; ///< among the partition's copies
    };
    std::vector<piece> pieces;
    std::vector<std::size_t> sizes(lying.parts());
    std::vector<transfer> transfers;
    for (std::size_t part = 0, sent = 0; part < lying.parts(); sent += sizes[part++]) {
        const auto first = static_cast<std::ptrdiff_t>(lying.offsets[part] / row_items);
        const auto last = static_cast<std::ptrdiff_t>(lying.offsets[part + 1] / row_items);
        const std::ptrdiff_t inner = std::min(first + above, last);
        const std::ptrdiff_t outer = std::max(inner, last - below);
        if (inner < outer) pieces.push_back({part, inner, outer, first, last});
        for (const auto& [begin, end] : {std::pair(first, inner), std::pair(outer, last)}) {
            if (begin == end) continue;
            piece edge{part, begin, end, begin - above, end + below, sizes[part]};
            if (rule_.edges == edge_kind::fill) edge.low = std::max<std::ptrdiff_t>(edge.low, 0);
            if (rule_.edges == edge_kind::fill) edge.high = std::min(edge.high, rows);
            for (std::ptrdiff_t row = edge.low; row < edge.high; ++row, sizes[part] += row_items)
                add_transfers(transfers, items.shape(), bounded_row(row, rows, rule_.edges) * row_items,
                              row_items, sent + sizes[part]);
            pieces.push_back(edge);
        }
    }
    const vector_storage copies(items.item_bytes(), layout::from_sizes(lying.queues, sizes));
    all_to_all(items, transfers, copies);

    const strided_space all({target, value}, lengths_with(shape.front()));
    for (const piece& each : pieces) {
        const index_map rows_at_hand{static_cast<std::ptrdiff_t>(each.copied_to.value_or(0)),
                                     {{(each.high - each.low) * row_items, 1}}};
        const term read = dissolved(
            buffer_term(source().type(), (each.copied_to ? copies : items).part(each.part)), rows_at_hand);
        slab own{all, each.part};
        own.space.narrow(all.lengths.size() - shape.size(), each.begin, each.end - each.begin);
        for_each_slab({&own, 1}, on, [&](strided_space& results, const work_range& where) {
            patch work{results, {{read}, lengths_with(each.high - each.low)}, each.begin - each.low};
            launch(work, weights.part(each.part), where);
        });
    }
}

void correlation::launch(patch& work, const buffer& weights, const work_range& where) const {
    const length_list window = with_rows(window_, shape.size());
    const std::size_t last = work.results.last();
    const unsigned height = band_height(window[last - 1]);
    const auto plan_and_launch = [&] {
        space_kernel kernel(work.results, where);
        kernel.is_narrow = kernel.is_narrow && work.source.fits_int() && items_in(window_) < 1 << 22;
        kernel.widest = std::max(kernel.widest, type->size);
        tile_shape& tile = kernel.plan.shape;
        tile = kernel.in_chunks ? tile_shape{1, 4, std::bit_floor(clamped(64 / kernel.widest, 1, 16))}
                                : kernel.shape_for(budget_for(where.queue, tile_use::window), 1);
        if (kernel.is_large && shape.back() < tile.pack) tile.pack = 1; // every pack would cross an edge
        if (shape.size() == 1) tile = {tile.threads, 1, kernel.in_chunks ? tile.pack : 4};

        kernel.assign(work.results);
        kernel.stage(type);
        work.source.commit(kernel.is_narrow);
        const type_ref& item = rule_.fill.type();
        const type_ref& weight = rule_.weight;
        kernel.code.constant("HEIGHT", height)
            .constant("EDGES", static_cast<unsigned>(rule_.edges))
            .alias("item_t", item)
            .alias("weight_t", weight)
            .reader("item", item, work.source.terms[0])
            .reader("weight", weight, buffer_term(inputs[1].type(), weights))
            .reader("zero", type, scalar_term(type, std::vector<std::byte>(type->size).data()))
            .reader("fill", item, rule_.fill)
            .formula("add_product", type, term(rule_.add_product), {type, item, weight})
            .include("device/correlate.cl");

        length_list digits = work.results.lengths;
        digits[last - 1] = divide_up(digits[last - 1], tile.rows);
        digits[last] = divide_up(digits[last], tile.pack);
        length_list bands = window;
        bands[last - 1] /= height;
        const std::size_t units = product_of(digits);
        const std::size_t thread_units =
            kernel.in_chunks ? kernel.chunk_of(units, tile.items() * divide_up(items_in(window_), 8)) : 1;

        coordinate_list grid = kernel.grid();
        grid.add(units, thread_units, work.results.lengths[last - 1], work.results.lengths[last],
                 items_in(window_) / height / window[last], window[last])
            .add_divisors(bands);
        for (std::size_t k = 0; k <= last; ++k)
            grid.add((k + shape.size() == last + 1 ? work.first_row : 0) -
                     static_cast<std::ptrdiff_t>(window[k] / 2));
        for (const std::size_t extent : work.source.lengths)
            grid.add(extent);
        kernel.launch("correlate", divide_up(units, thread_units * tile.threads), digits, grid);
    };
    on_owner(where.queue, [&] { within_block_limits(plan_and_launch); });
}

} // namespace

void add_correlation(const collector& into, const window_rule& rule, const term& source,
                     const term& weights) {
    const array_shape shape = shape_of("correlate", source);
    array_shape window = shape_of("correlate", weights);
    if (shape.empty() || window.size() > shape.size() || items_in(window) == 0)
        throw error(formatted(
            "correlate: the weights have the shape {} and the source {}; there must be some, with no "
            "more axes than the source",
            text_of(window), text_of(shape)));
    window.insert(window.begin(), shape.size() - window.size(), 1);
    computed_array::add(
        into, std::make_shared<correlation>(rule, shape, storable(source), storable(weights), window));
}

term host_array(const type_ref& item, const void* items, std::size_t count, const array_shape& shape,
                const term& beside) {
    if (count != items_in(shape))
        throw error(formatted("correlate: the rows of the weights must all have {} items", shape.back()));
    vector_storage copy(item->size);
    copy.allocate(row_layout(first_queues({&beside}), shape), items);
    return array_term(item, copy, shape);
}

} // namespace vex::detail
