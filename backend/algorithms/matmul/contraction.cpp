// matmul and tensordot are both contractions: sums of products over some axes of two arrays.
//
// Several devices share the first axis of the result. Each has those rows of a factor that has that axis, and
// all of one that lacks it. But in `matmul(transpose(a), b)`, with tall arrays, it is the inner axis that
// they already share. Each then multiplies its own part, and only those products pass between them.
#include "algorithms/axes/computed.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/matmul/multiply.hpp"
#include "algorithms/matmul/strided_factor.hpp"
#include "base/text.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/products.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <numeric>

namespace vex::detail {
namespace {

array_shape joined_axes(std::initializer_list<array_shape> groups) {
    array_shape all;
    for (const array_shape& group : groups)
        all.insert(all.end(), group.begin(), group.end());
    return all;
}

/// The factors, whose axes are in the order of batch, outer and inner ones. Their batch axes need only
/// broadcast.
struct contraction {
    array_shape shape() const { return joined_axes({batch, rows, columns}); }

    const char* operation;
    type_ref type;
    term left{}, right{};
    array_shape batch{}, rows{}, inner{}, columns{};
};

class contraction_run {
public:
    contraction_run(const contraction& sum, const vector_storage& result)
        : sum_(sum), result_(result), queues_(result.shape().queues),
          size_{items_in(sum.batch), items_in(sum.rows), items_in(sum.inner), items_in(sum.columns)} {}

    void run() {
        shared_call call(sum_.operation, queues_);
        if (call) {
            call.list("the inner axes", sum_.inner).vector(result_);
            enter_term(call, "left factor", sum_.left);
            enter_term(call, "right factor", sum_.right);
        }
        if (size_.inner == 0) return vector_storage(result_).fill_zero();
        if (shares_inner_axis()) return by_inner_axis();

        const factor left = by_first_axis(sum_.left, sum_.rows, sum_.batch.empty());
        const factor right = by_first_axis(sum_.right, sum_.columns, false);
        for_each_own_part(queues_, [&](std::size_t part) {
            product_size own = size_;
            std::size_t& shared = sum_.batch.empty() ? own.rows : own.batches;
            shared = result_.shape().part_size(part) / (size_.results() / shared);
            multiply({queues_[part], part, 0, 0}, own, left, right, sum_.type, result_.part(part));
        });
    }

private:
    array_shape axes_of(const term& array) const { return shape_of(sum_.operation, array); }

    strided_factor stored(const term& array) const {
        const array_shape shape = axes_of(array);
        const vector_storage items(array.type()->size, row_layout(queues_, shape));
        assign(array_term(array.type(), items, shape), array);
        return {vector_term(array.type(), items), index_map::dense(shape)};
    }

    std::optional<strided_factor> in_place(const term& array) const {
        const auto found = strided_factor::of(sum_.operation, array);
        for (const operand& bound : found ? found->items.operands : std::vector<operand>())
            if (bound.vector() != nullptr)
                require_same_contexts(sum_.operation, queues_, bound.vector()->shape().queues);
        return found;
    }

    /// Each device has its rows of the first axis.
    strided_factor in_rows(const term& array) const {
        const auto found = in_place(array);
        return found && found->lies_as(row_layout(queues_, axes_of(array))) ? *found : stored(array);
    }

    /// An array that cannot be read in place is stored before it is repeated.
    term with_batch_axes(const term& array, const array_shape& outer) const {
        const array_shape own = axes_of(array);
        const array_shape full = joined_axes({sum_.batch, outer, sum_.inner});
        if (own == full) return array;
        const bool is_small = queues_.size() == 1 && in_place(array);
        return view_term(broadcasting(own, full),
                         is_small ? array : array_term(array.type(), vector_of(stored(array).items), own));
    }

    /// Nothing if some group of axes has no one step.
    std::optional<factor> grouped(const strided_factor& array, std::size_t outer_axes) const {
        const auto batch = array.step_of(0, sum_.batch.size());
        const auto outer = array.step_of(sum_.batch.size(), outer_axes);
        const auto inner = array.step_of(sum_.batch.size() + outer_axes, sum_.inner.size());
        if (!batch || !outer || !inner) return std::nullopt;
        return factor{array.items, static_cast<std::size_t>(array.map.start), *batch, *outer, *inner};
    }

    factor by_first_axis(const term& source, const array_shape& outer, bool has_first_axis) const {
        const term array = with_batch_axes(source, outer);
        const auto found = in_place(array);
        std::optional<factor> matrices = found ? grouped(*found, outer.size()) : std::nullopt;
        if (queues_.size() == 1) return matrices ? *matrices : grouped(stored(array), outer.size()).value();

        const bool is_repeated =
            !has_first_axis && (size_.batches == 1 || (matrices && matrices->batch_step == 0));
        if (!is_repeated) return grouped(in_rows(array), outer.size()).value();
        const bool is_most_of_vector = matrices && matrices->items.structure->kind == node_kind::vector &&
                                       vector_of(matrices->items).size() <= 2 * items_in(axes_of(source));
        factor whole = is_most_of_vector ? *matrices : grouped(stored(array), outer.size()).value();
        whole.items = vector_term(array.type(), share_with_all(vector_of(whole.items), queues_));
        return whole;
    }

    term inner_axes_first(const term& array) const {
        const array_shape shape = axes_of(array);
        std::vector<std::ptrdiff_t> order(shape.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::rotate(order, order.end() - std::ssize(sum_.inner));
        return view_term(transposing(shape, order), array);
    }

    bool shares_inner_axis() const {
        if (queues_.size() == 1 || !sum_.batch.empty()) return false;
        if (sum_.rows.empty()) return true;
        const auto left = in_place(inner_axes_first(sum_.left));
        return size_.inner > size_.rows && left && left->map.is_identity();
    }

    void by_inner_axis() const {
        const auto steps = [](std::size_t extent) { return static_cast<std::ptrdiff_t>(extent); };
        const factor left{in_rows(inner_axes_first(sum_.left)).items, 0, 0, 1, steps(size_.rows)};
        const factor right{in_rows(inner_axes_first(sum_.right)).items, 0, 0, 1, steps(size_.columns)};
        const layout inner = row_layout(queues_, sum_.inner);
        const std::size_t parts = queues_.size();
        const vector_storage own(sum_.type->size,
                                 layout::from_sizes(queues_, std::vector(parts, size_.results())));
        for_each_own_part(queues_, [&](std::size_t part) {
            multiply({queues_[part], part, 0, 0}, {1, size_.rows, inner.part_size(part), size_.columns}, left,
                     right, sum_.type, own.part(part));
        });

        // Each device gets its rows of every product, one layer after another.
        const layout& rows = result_.shape();
        layout layered = rows;
        for (std::size_t& offset : layered.offsets)
            offset *= parts;
        std::vector<transfer> sent;
        for (std::size_t to = 0; to < parts; ++to)
            for (std::size_t from = 0; from < parts; ++from)
                sent.push_back({from, rows.offsets[to], rows.part_size(to),
                                layered.offsets[to] + from * rows.part_size(to)});
        const vector_storage layers(sum_.type->size, layered);
        all_to_all(own, sent, layers);
        for_each_own_part(queues_, [&](std::size_t part) {
            add_layers({queues_[part], part, 0, 0}, sum_.type, layers.part(part), result_.part(part));
        });
    }

    const contraction& sum_;
    const vector_storage& result_;
    const queue_list& queues_;
    product_size size_;
};

class contracted_array final : public computed_array {
public:
    explicit contracted_array(contraction sum)
        : computed_array(sum.type, sum.shape(), {sum.left, sum.right}), sum_(std::move(sum)) {}

    void compute(const vector_storage& result) const override { contraction_run(sum_, result).run(); }

    std::shared_ptr<const computed_array> widened_for(const type_info& output) const override {
        contraction wider = sum_;
        wider.type = accumulator_for(type, output);
        return wider.type->id == type->id ? nullptr : std::make_shared<contracted_array>(std::move(wider));
    }

    bool is_same_as(const computed_array& other) const override {
        const auto* twin = dynamic_cast<const contracted_array*>(&other);
        return twin != nullptr && type->id == twin->type->id && shape == twin->shape &&
               sum_.batch == twin->sum_.batch && sum_.inner == twin->sum_.inner &&
               std::ranges::equal(inputs, twin->inputs, are_same);
    }

private:
    contraction sum_;
};

/// Puts the named axes last, in that order, and returns the extents of the others.
array_shape move_axes_last(term& array, const array_shape& shape, const std::vector<std::ptrdiff_t>& last) {
    const std::vector<bool> is_last = axes_named("tensordot", last, shape.size());
    std::vector<std::ptrdiff_t> order;
    array_shape others;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (is_last[axis]) continue;
        order.push_back(static_cast<std::ptrdiff_t>(axis));
        others.push_back(shape[axis]);
    }
    order.insert(order.end(), last.begin(), last.end());
    if (!std::ranges::is_sorted(order) ||
        std::ranges::any_of(last, [](std::ptrdiff_t axis) { return axis < 0; }))
        array = view_term(transposing(shape, order), array);
    return others;
}

} // namespace

summed_axes adjoining_axes(std::size_t count) {
    constexpr std::size_t most_axes = 64;
    if (count > most_axes)
        throw error(formatted("tensordot: it cannot sum over {} axes", static_cast<std::ptrdiff_t>(count)));
    summed_axes axes{std::vector<std::ptrdiff_t>(count), std::vector<std::ptrdiff_t>(count)};
    std::iota(axes.left.begin(), axes.left.end(), -static_cast<std::ptrdiff_t>(count));
    std::iota(axes.right.begin(), axes.right.end(), 0);
    return axes;
}

void add_matmul(const collector& into, const type_ref& type, term left, term right) {
    const array_shape a = shape_of("matmul", left);
    const array_shape b = shape_of("matmul", right);
    const auto refuse = [&](const std::string& cause) {
        throw error(
            formatted("matmul: the shapes {} and {} do not match; {}", text_of(a), text_of(b), cause));
    };
    if (a.empty() || b.empty()) refuse("each factor needs an axis, and `*` multiplies by a scalar");
    const std::size_t inner = b[b.size() < 2 ? 0 : b.size() - 2];
    if (a.back() != inner)
        refuse(formatted("the left has {} columns, and the right {} rows", a.back(), inner));

    contraction sum{.operation = "matmul", .type = type, .inner = {inner}};
    if (a.size() > 1) sum.rows = {a[a.size() - 2]};
    if (b.size() > 1) sum.columns = {b.back()};
    const array_shape left_batch(a.begin(), a.end() - 1 - std::ssize(sum.rows));
    const array_shape right_batch(b.begin(), b.end() - 1 - std::ssize(sum.columns));
    for (std::size_t k = 1; k <= std::min(left_batch.size(), right_batch.size()); ++k)
        if (const auto [low, high] =
                std::minmax(left_batch[left_batch.size() - k], right_batch[right_batch.size() - k]);
            low != high && low != 1 && high != 1)
            refuse("before the last two axes, extents must be equal or 1");
    sum.batch = common_shape("matmul", left_batch, right_batch);

    if (b.size() > 1) move_axes_last(right, b, {std::ssize(b) - 2});
    sum.left = std::move(left);
    sum.right = std::move(right);
    computed_array::add(into, std::make_shared<contracted_array>(std::move(sum)));
}

void add_tensordot(const collector& into, const type_ref& type, term left, term right,
                   const summed_axes& axes) {
    const array_shape a = shape_of("tensordot", left);
    const array_shape b = shape_of("tensordot", right);
    if (axes.left.size() != axes.right.size())
        throw error(formatted("tensordot: {} axes are named on the left, but {} on the right",
                              axes.left.size(), axes.right.size()));

    contraction sum{.operation = "tensordot", .type = type};
    for (std::size_t k = 0; k < axes.left.size(); ++k) {
        const std::size_t on_left = axis_named("tensordot", axes.left[k], a.size());
        const std::size_t on_right = axis_named("tensordot", axes.right[k], b.size());
        if (a[on_left] != b[on_right])
            throw error(
                formatted("tensordot: axis {} of the shape {} and axis {} of {} have different extents",
                          on_left, text_of(a), on_right, text_of(b)));
        sum.inner.push_back(a[on_left]);
    }
    sum.rows = move_axes_last(left, a, axes.left);
    sum.columns = move_axes_last(right, b, axes.right);
    sum.left = std::move(left);
    sum.right = std::move(right);
    computed_array::add(into, std::make_shared<contracted_array>(std::move(sum)));
}

} // namespace vex::detail
