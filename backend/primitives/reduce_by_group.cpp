// reduce_by_group gives each key a small number if it can: its point in a grid around integer keys, or else
// a number from a hash table. Where the numbers are few, each partition folds its values into a table.
// Otherwise the items are sorted, by number if they have one, and each run is reduced.
//
// Groups that are not yet in order, or that several partitions share, go through the same sort and
// reduction. The sort is stable, so the operands stay in order.
#include "engines/key_numbers.hpp"
#include "engines/records.hpp"
#include "engines/table.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/key_grid.hpp"
#include "primitives/operands.hpp"
#include "runtime/formula.hpp"

#include <vexil/detail/compaction_primitives.hpp>
#include <vexil/detail/group_primitives.hpp>
#include <vexil/detail/primitives.hpp>
#include <vexil/detail/sort_primitives.hpp>

#include <algorithm>
#include <deque>

namespace vex::detail {
namespace {

constexpr const char* operation = "reduce_by_group";

// Fewer items for each compute unit are sorted sooner than they are surveyed.
constexpr std::size_t fewest_surveyed_items = 2048;

// The same for hashing keys that a grid has already made into one word.
constexpr std::size_t fewest_hashed_points = std::size_t{128} << 10;

// So many ranks take two passes of a radix sort. Hashing first pays if the keys would take more than four.
constexpr std::size_t most_ranks = std::size_t{1} << 16;

function_ref order_for(const records& items) {
    return make_order(direction::ascending, items.keys.type());
}

/// The outputs are written last, from copies, so they may be inputs too.
class grouping {
public:
    grouping(const grouped_values& input, const records& output, const layout& shape,
             std::optional<group_method> forced)
        : input_(input), output_(output), shape_(shape), forced_(forced),
          tables_(input.values, output.values->type(), input.op, shape) {}

    group_result run() {
        if (may_try(group_method::dense) || may_try(group_method::sort))
            grid_ = key_grid::around(input_.keys, shape_);
        if (may_try(group_method::dense) && grid_ && grid_->points() <= tables_.most_slots())
            return {by_grid(), group_method::dense};
        if (const auto hashed = by_hashing()) return *hashed;
        return {by_sorting(), group_method::sort};
    }

private:
    bool may_try(group_method method) const {
        const std::size_t fewest =
            grid_ && method == group_method::hash ? fewest_hashed_points : fewest_surveyed_items;
        return forced_ ? forced_ == method
                       : shape_.size() >= fewest * shape_.queues.front().device().traits().compute_units;
    }

    bool ranks_pay() const {
        const type_info& key = *input_.keys.type();
        const bool sorts_quickly = grid_ || (key.is_arithmetic() && key.size <= 4);
        return may_try(group_method::hashed_sort) && shape_.parts() == 1 && (forced_ || !sorts_quickly);
    }

    /// Returns nothing if the distinct keys are too many.
    std::optional<group_result> by_hashing() {
        const std::size_t most_slots = may_try(group_method::hash) ? tables_.most_slots() : 0;
        const std::size_t limit = std::min(std::max(most_slots, ranks_pay() ? most_ranks : 0),
                                           key_numbers::most_keys(input_.keys.type(), shape_));
        if (limit == 0 || (!forced_ && !key_numbers::is_fast(shape_))) return std::nullopt;

        const key_numbers numbers(input_.keys, shape_, limit);
        if (numbers.most_numbers() > limit) return std::nullopt;
        if (numbers.most_numbers() > most_slots)
            return group_result{by_ranks(numbers), group_method::hashed_sort};
        return group_result{by_numbers(numbers), group_method::hash};
    }

    std::size_t by_grid() {
        const std::uint64_t points = grid_->points();
        tables_.fill(grid_->point_of(input_.keys), tables_for(shape_, points));

        const std::uint64_t zero = 0;
        const term point = formula(type_of<std::uint32_t>(), "return slot % points;",
                                   {{"slot", position_term(&zero)}, {"points", scalar_of(points)}});
        const term slots = side_by_side({grid_->key_at(point), tables_.totals()});
        if (shape_.parts() == 1) return copy_if(slots, tables_.marks(), side_by_side(output_));

        const records groups{scratch(input_.keys.type(), {}), scratch(output_.values->type(), {})};
        copy_if(slots, tables_.marks(), side_by_side(groups));
        sort(operation, groups, order_for(groups));
        return reduce_runs(groups);
    }

    term distinct_keys(const key_numbers& numbers) {
        term keys = scratch(input_.keys.type(), numbers.numbers_shape());
        numbers.copy_keys(keys);
        return keys;
    }

    std::size_t by_numbers(const key_numbers& numbers) {
        tables_.fill(numbers.number_of_item(), numbers.numbers_shape());
        return reduce_runs(sorted({distinct_keys(numbers), tables_.totals()}, numbers.numbers_shape()));
    }

    // The rounding of a run depends on where it lies, so the numbers are first put in the order of the keys.
    std::size_t by_ranks(const key_numbers& numbers) {
        const records ranked{distinct_keys(numbers), numbers.cell_of_number()};
        sort(operation, ranked, order_for(ranked));
        numbers.renumber();
        const records items = sorted({numbers.number_of_item(), input_.values}, shape_);
        return reduce_runs({gather_term(items.keys, ranked.keys), items.values});
    }

    std::size_t by_sorting() {
        if (!grid_) return reduce_runs(sorted({input_.keys, input_.values}, shape_));
        const records items = sorted({grid_->point_of(input_.keys), input_.values}, shape_);
        return reduce_runs({grid_->key_at(items.keys), items.values});
    }

    /// A copy in key order, whose values have the type of the totals.
    records sorted(const records& items, const layout& shape) {
        records copy{scratch(items.keys.type(), shape), scratch(output_.values->type(), shape)};
        sort(operation, items, copy, order_for(copy));
        return copy;
    }

    std::size_t reduce_runs(const records& items) const {
        const type_ref& key = items.keys.type();
        const function_ref equal = has_member(key, type_kind::real) ? make_equivalence(key) : nullptr;
        return reduce_by_key({items.keys, *items.values, equal, input_.op}, output_.keys, *output_.values);
    }

    /// A new vector for each column of the type, which lasts as long as the call.
    term scratch(const type_ref& type, const layout& shape) {
        std::vector<term> columns;
        for (const type_ref& column : column_types(type)) {
            vector_storage& vector = scratch_.emplace_back(column->size, shape);
            columns.emplace_back(vector_term(column, vector)).operands.front().resizable = &vector;
        }
        return join_columns(columns);
    }

    const grouped_values& input_;
    const records& output_;
    const layout& shape_;
    std::optional<group_method> forced_;
    slot_tables tables_;
    std::optional<key_grid> grid_;
    std::deque<vector_storage> scratch_;
};

} // namespace

group_result reduce_by_group(const grouped_values& input, const term& keys, const term& totals,
                             std::optional<group_method> forced) {
    const records output{keys, totals};
    require_distinct(operation, columns_of(output));
    const layout shape = layout_finder(operation)
                             .input("keys", input.keys)
                             .input("values", input.values)
                             .find(vector_of(totals).shape().queues);
    if (shape.size() == 0)
        return {reduce_by_key({input.keys, input.values, nullptr, input.op}, keys, totals)};
    return grouping({storable(input.keys), input.values, input.op}, output, shape, forced).run();
}

} // namespace vex::detail
