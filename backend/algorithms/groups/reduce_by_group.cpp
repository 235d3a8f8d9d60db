// reduce_by_group gives each key a small number if it can: its point in a grid around integer keys, or else
// a number from a hash map. Where the numbers are few, each partition folds its values into a bin set.
// Otherwise the items are sorted, by number if they have one, and each run is reduced.
//
// Groups that are not yet in order, or that several partitions share, go through the same sort and
// reduction. The sort is stable, so the operands stay in order.
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/records.hpp"
#include "algorithms/fold/exact_runs.hpp"
#include "algorithms/groups/bins.hpp"
#include "algorithms/groups/key_grid.hpp"
#include "algorithms/groups/key_numbers.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/compiled/algorithms/groups.hpp>
#include <vexil/compiled/algorithms/order.hpp>

#include <algorithm>
#include <deque>
#include <functional>

namespace vex::detail {
namespace {

constexpr const char* own_name = "reduce_by_group";

// Fewer items for each compute unit are sorted sooner than they are surveyed.
constexpr std::size_t fewest_surveyed_items = 2048;

// The same for hashing keys that a grid has already made into one word.
constexpr std::size_t fewest_hashed_points = std::size_t{128} << 10;

// So many ordinals take two passes of a radix sort. Hashing first pays if the keys would take more than four.
constexpr std::size_t most_ordinals = std::size_t{1} << 16;

function_ref order_for(const records& items) {
    return make_order(direction::ascending, items.keys.type());
}

/// The outputs are written last, from copies, so they may be inputs too.
class grouping {
public:
    /// With `exact`, this is an attempt under that rule.
    grouping(grouped_values input, const records& output, const layout& shape,
             std::optional<group_method> forced, const exact_rule* exact = nullptr)
        : input_(std::move(input)), output_(output), shape_(shape), forced_(forced), exact_(exact),
          sets_(exact != nullptr
                    ? bin_sets(exact->absorbed(input_.values), exact->accumulator(), exact->add(), shape)
                    : bin_sets(input_.values, computed_type(output.values->type()), input_.op, shape)) {}

    group_result run() {
        if (input_.known)
            grid_ = key_grid::up_to(input_.known->greatest);
        else if (may_try(group_method::dense) || may_try(group_method::sort))
            grid_ = key_grid::around(input_.keys, shape_);
        if (may_try(group_method::dense) && grid_ && grid_->points() <= sets_.most_bins())
            return {rehearsed_by_twin(&grouping::by_grid), group_method::dense};
        if (const auto hashed = by_hashing()) return *hashed;
        return {input_.known ? by_sorting_indices() : by_sorting(), group_method::sort};
    }

private:
    bool may_try(group_method method) const {
        if (input_.known) return method == group_method::dense;
        const std::size_t fewest =
            grid_ && method == group_method::hash ? fewest_hashed_points : fewest_surveyed_items;
        return forced_ ? forced_ == method
                       : shape_.size() >= fewest * shape_.queues.front().device().traits().compute_units;
    }

    /// The kernels of a method compile side by side, since another grouping, with outputs of its own,
    /// rehearses it. The method's scratch is then needed twice, so it must be small.
    template <class Method, class... Arguments>
    std::size_t rehearsed_by_twin(Method method, const Arguments&... arguments) {
        const rehearsal ahead([&] {
            if (shape_.parts() > 1) return;
            const scratch_records stand_ins(output_, layout::share(shape_.queues, 1));
            grouping twin(input_, stand_ins.items(), shape_, forced_, exact_);
            twin.grid_ = grid_;
            std::invoke(method, twin, arguments...);
        });
        return std::invoke(method, *this, arguments...);
    }

    bool ordinals_pay() const {
        const type_info& key = *input_.keys.type();
        const bool sorts_quickly = grid_ || (key.is_arithmetic() && key.size <= 4);
        return may_try(group_method::hashed_sort) && shape_.parts() == 1 && (forced_ || !sorts_quickly);
    }

    /// Hashing reads a key in several places, and timing picks among them. Each copy of an expression may
    /// round differently, so keys are computed once.
    term stored_keys() {
        const auto is_stored = [](const term& column) { return column.structure->kind == node_kind::vector; };
        if (std::ranges::all_of(columns_of(input_.keys), is_stored)) return input_.keys;
        term stored = scratch(input_.keys.type(), shape_);
        assign(stored, input_.keys);
        return input_.keys = stored;
    }

    /// Returns nothing if the distinct keys are too many.
    std::optional<group_result> by_hashing() {
        const std::size_t most_bins = may_try(group_method::hash) ? sets_.most_bins() : 0;
        const std::size_t limit = std::min(std::max(most_bins, ordinals_pay() ? most_ordinals : 0),
                                           key_numbers::most_keys(input_.keys.type(), shape_));
        if (limit == 0 || (!forced_ && !key_numbers::is_fast(shape_))) return std::nullopt;

        const key_numbers numbers(stored_keys(), shape_, limit);
        if (numbers.most_numbers() > limit) return std::nullopt;
        if (numbers.most_numbers() > most_bins)
            return group_result{by_ordinals(numbers), group_method::hashed_sort};
        return group_result{rehearsed_by_twin(&grouping::by_numbers, numbers), group_method::hash};
    }

    std::size_t by_grid() {
        const std::uint64_t points = grid_->points();
        term item_point = grid_->point_of(input_.keys);
        if (input_.known && input_.known->condition)
            item_point = formula(item_point.type(), "return counts ? point : ~0u;",
                                 {{"counts", *input_.known->condition}, {"point", item_point}});
        sets_.fill(item_point, bins_for(shape_, points));

        const term point = formula(type_of<std::uint32_t>(), "return bin % points;",
                                   {{"bin", position_term()}, {"points", scalar_of(points)}});
        const bool is_final = shape_.parts() == 1;
        const term totals = is_final && exact_ != nullptr ? exact_->rounded(sets_.totals()) : sets_.totals();
        const term bins = side_by_side({grid_->key_at(point), totals});
        if (is_final) return copy_if(bins, sets_.marks(), side_by_side(output_));

        const records groups{scratch(input_.keys.type(), {}), scratch(totals.type(), {})};
        copy_if(bins, sets_.marks(), side_by_side(groups));
        sort(own_name, groups, order_for(groups));
        return reduce_runs(groups);
    }

    term distinct_keys(const key_numbers& numbers) {
        term keys = scratch(input_.keys.type(), numbers.numbers_shape());
        numbers.copy_keys(keys);
        return keys;
    }

    std::size_t by_numbers(const key_numbers& numbers) {
        sets_.fill(numbers.number_of_item(), numbers.numbers_shape());
        return sort_and_reduce({distinct_keys(numbers), sets_.totals()}, numbers.numbers_shape());
    }

    // The rounding of a run depends on where it lies, so the numbers are first put in the order of the keys.
    std::size_t by_ordinals(const key_numbers& numbers) {
        const records ordered{distinct_keys(numbers), numbers.bucket_of_number()};
        sort(own_name, ordered, order_for(ordered));
        numbers.renumber();
        return sort_and_reduce({numbers.number_of_item(), input_.values}, shape_,
                               [&](const term& ordinal) { return gather_term(ordinal, ordered.keys); });
    }

    std::size_t by_sorting() {
        if (!grid_) return sort_and_reduce({input_.keys, input_.values}, shape_);
        return sort_and_reduce({grid_->point_of(input_.keys), input_.values}, shape_,
                               [&](const term& point) { return grid_->key_at(point); });
    }

    // Values are read only once the keys are in order, and only for the items that count.
    std::size_t by_sorting_indices() {
        const type_ref& index =
            shape_.size() >> 32 == 0 ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
        const term all = converted(index, indices(shape_.size()));
        const term order = scratch(index, shape_);
        if (input_.known->condition)
            copy_if(all, *input_.known->condition, order);
        else
            assign(order, all);

        const term word = gather_term(order, grid_ ? grid_->point_of(input_.keys) : input_.keys);
        const records items{scratch(word.type(), vector_of(order).shape()), order};
        assign(items.keys, word);
        sort(own_name, items, order_for(items));
        return reduce_runs(
            {grid_ ? grid_->key_at(items.keys) : items.keys, gather_term(order, input_.values)});
    }

    /// Sorts a copy, whose values have the type of the totals, unless they are sums that must not be rounded
    /// yet. `key_of` gives the keys that its own stand for.
    std::size_t sort_and_reduce(const records& items, const layout& shape,
                                const std::function<term(const term&)>& key_of = std::identity()) {
        const bool are_sums = exact_ != nullptr && items.values->type()->id == exact_->accumulator()->id;
        const records copy{scratch(items.keys.type(), shape),
                           scratch(are_sums ? exact_->accumulator() : output_.values->type(), shape)};
        const records runs{key_of(copy.keys), copy.values};
        const rehearsal ahead([&] {
            if (shape.parts() > 1) return;
            const scratch_records stand_ins(output_, layout::share(shape.queues, 1));
            reduce_runs_into(runs, stand_ins.items(), output_size::given);
        });
        sort(own_name, items, copy, order_for(copy));
        return reduce_runs(runs);
    }

    keyed_values keyed(const records& items) const {
        const type_ref& key = items.keys.type();
        const function_ref equal = has_member(key, type_kind::real) ? make_equivalence(key) : nullptr;
        return {items.keys, *items.values, equal, input_.op};
    }

    std::size_t reduce_runs(const records& items) const {
        return reduce_runs_into(items, output_, output_size::fitted);
    }

    std::size_t reduce_runs_into(const records& items, const records& output, output_size size) const {
        return exact_ != nullptr ? reduce_by_key(*exact_, keyed(items), output.keys, *output.values, size)
                                 : reduce_by_key(keyed(items), output.keys, *output.values, size);
    }

    /// A new vector for each column of the type, which lasts as long as the call.
    term scratch(const type_ref& type, const layout& shape) {
        std::vector<term> columns;
        for (const type_ref& column : column_types(type)) {
            vector_storage& vector = scratch_.emplace_back(column->size, shape);
            columns.emplace_back(vector_term(column, vector));
        }
        return join_columns(columns);
    }

    grouped_values input_;
    const records& output_;
    const layout& shape_;
    std::optional<group_method> forced_;
    const exact_rule* exact_;
    bin_sets sets_;
    std::optional<key_grid> grid_;
    std::deque<vector_storage> scratch_;
};

} // namespace

group_result reduce_by_group(grouped_values input, const term& keys, const term& totals,
                             std::optional<group_method> forced) {
    if (rehearsal::wanted() == nullptr) require_unrecorded(own_name);
    const records output{keys, totals};
    require_distinct(own_name, columns_of(output));
    const queue_list& queues = vector_of(totals).shape().queues;
    const layout shape =
        input.known
            ? layout::share(queues, input.known->size)
            : layout_finder(own_name).input("keys", input.keys).input("values", input.values).find(queues);
    shared_call(own_name, shape.queues).function(input.op.function);
    if (shape.size() == 0) return {reduce_by_key({input.keys, input.values, {}, input.op}, keys, totals)};
    input.keys = storable(input.keys);
    if (!input.op->facts.is_exact_sum) return grouping(input, output, shape, forced).run();

    const exact_rule rule(own_name, input.op, totals.type());
    keep_for_second_attempt(rule, {&input.keys, &input.values}, {keys, totals});
    group_result found{0};
    sum_exactly(rule, totals, [&](const exact_rule& each) {
        found = grouping(input, output, shape, forced, &each).run();
        return found.groups;
    });
    return found;
}

} // namespace vex::detail
